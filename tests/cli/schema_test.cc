#include "catalog/schema.h"

#include "catalog/validator.h"
#include "fixtures.h"

namespace trainargs {
namespace {

Release release(std::string_view name) {
  return parse_release(name).value_or(NamedRelease()).release;
}

/// RapidJSON accepts everything under a keyword that it does not know.
void check_keywords(const Value& schema) {
  for (const Entry& entry : *schema.mapping()) {
    CHECK(among({"$schema", "title", "description", "type", "properties", "additionalProperties",
                 "required", "items", "enum", "pattern", "minimum", "maximum", "not", "anyOf",
                 "multipleOf", "exclusiveMinimum"},
                entry.key));
    if (entry.key == "items") check_keywords(entry.value);
    if (entry.key != "properties") continue;
    for (const Entry& property : *entry.value.mapping()) check_keywords(property.value);
  }
}

}  // namespace

TEST_CASE("each definition of each schema refuses something") {
  for (const std::string_view name : {"3.0", "4.28", "4.40", "4.57", "latest"}) {
    for (const std::string_view kind : kSchemaKinds) {
      const Value schema = schema_document(kind, Stack::of(release(name)));
      check_keywords(schema);
      const bool nested = kind == "accelerate" || kind == "axolotl";
      const Value& holder = nested ? at(schema, "properties.fsdp_config") : schema;
      Validator validator(holder);
      CHECK(validator.broken_keyword(Mapping()).empty());
      for (const Entry& property : *at(holder, "properties").mapping()) {
        if (property.value.mapping()->size() == 1) continue;  // described, and free in form
        CAPTURE(property.key);
        const auto refuses = [&](const Value& value) {
          return !validator.broken_keyword(Mapping{{property.key, value}}).empty();
        };
        CHECK((refuses(List{List()}) || refuses(0.5)));
      }
    }
  }
}

TEST_CASE("the schemas hold values against their release") {
  struct Sample {
    std::string_view kind, release, config, broken;
  };
  for (const Sample& test : std::initializer_list<Sample>{
           {"training-args", "4.40",
            R"({"evaluation_strategy": "epoch", "lora_r": 8, "fsdp": "full_shard auto_wrap"})", ""},
           {"training-args", "4.51", R"({"evaluation_strategy": "epoch"})", "not"},
           {"training-args", "4.50", R"({"optim": "adamw_hf"})", "enum"},
           {"training-args", "4.49", R"({"warmup_ratio": 1.5})", "maximum"},
           {"training-args", "4.49", R"({"learning_rate": -1e-5})", "minimum"},
           {"training-args", "4.49", R"({"fsdp": "full_shard wrap"})", "pattern"},
           {"training-args", "4.49", R"({"report_to": ["wanb"]})", "enum"},
           {"training-args", "4.49", R"({"accelerator_config": {"split": true}})",
            "additionalProperties"},
           {"fsdp-config", "4.40", R"({"sync_module_states": true})", "enum"},
           {"fsdp-config", "4.41", R"({"sync_module_states": true})", ""},
           {"fsdp-config", "latest", R"({"auto_wrap_policy": "FULL_SHARD"})", "enum"},
           {"accelerate", "latest",
            R"({"distributed_type": "FSDP", "fsdp_config": {"fsdp_sharding_strategy": 4}})", ""},
           {"accelerate", "latest", R"({"num_processes": 2})", "required"},
           {"axolotl", "latest", R"({"base_model": "m", "fsdp_version": 3})", "enum"}}) {
    CAPTURE(test.config);
    CHECK(Validator(schema_document(test.kind, Stack::of(release(test.release))))
              .broken_keyword(json(test.config)) == test.broken);
  }
}

}  // namespace trainargs
