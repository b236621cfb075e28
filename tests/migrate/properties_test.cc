// What holds for every input and target.
#include <algorithm>
#include <random>

#include "catalog/fields.h"
#include "migrated.h"
#include "model/prefixes.h"
#include "project/configs/config.h"

namespace trainargs {
namespace {

/// Returns whether the input was migrated, and not refused.
bool check_properties(const std::string& name, const std::string& bytes, std::string_view flags,
                      std::string_view target) {
  CAPTURE(flags);
  CAPTURE(target);
  const Sandbox sandbox;
  sandbox.write(name, bytes);
  const Migrated first = migrated(sandbox, concat(name, " --to ", target, " ", flags));

  const Input input = read_input(name, bytes);
  const List& changes = *first.report.find("changes")->list();
  for (const Entry& entry : input.configs.at(0).entries()) {
    CAPTURE(entry.key);
    CHECK(std::ranges::count_if(changes, [&](const Value& change) {
            return change.find("key")->text() == entry.key &&
                   change.find("action")->text() != "added";
          }) == 1);
  }
  if (first.exit_code != 0) {
    CHECK_MESSAGE(!first.finding("error cannot-carry").empty(), first.printed);
    return false;
  }
  sandbox.write("out/training_args.json", json_document(first.output));
  const Outcome checked = sandbox.run(concat("check out/training_args.json --to ", target));
  CHECK_MESSAGE(checked.exit_code == 0, checked.out);
  const Migrated second =
      migrated(sandbox, concat("out/training_args.json --from ", target, " --to ", target));
  CHECK(json_line(second.output) == json_line(first.output));
  return true;
}

template <typename Range>
const auto& pick(std::mt19937& random, const Range& items) {
  return items[random() % items.size()];
}

/// Up to one member from each list, as a JSON object.
Value drawn(std::mt19937& random, const Value& choices) {
  Mapping config;
  for (const Entry& entry : *choices.mapping()) {
    if (random() % 3 == 0) config.push_back({entry.key, pick(random, *entry.value.list())});
  }
  return config;
}

TEST_CASE("a checkpoint's keys are reported once, and its output is valid and stable") {
  std::mt19937 random(1);
  int moves = 0;
  int refused = 0;
  for (const std::string& name : checkpoint_names()) {
    CAPTURE(name);
    const std::string bytes = file_bytes(checkpoint_path(name));
    CHECK(check_properties("training_args.bin", bytes, "", last_part(name, '-')));
    for (const std::string_view target :
         {name_of(kLatest), pick(random, kReleases).name, pick(random, kReleases).name}) {
      ++moves;
      if (!check_properties("training_args.bin", bytes, "", target)) ++refused;
    }
  }
  // Only FSDP and settings that an old target lacks are a reason to refuse.
  CHECK(refused * 3 < moves);
}

TEST_CASE("a written config's keys are reported once, and its output is valid and stable") {
  const Value fields = json(R"({
    "evaluation_strategy": ["no", "steps", "epoch"], "warmup_ratio": [0.0, 0.1, 1.0],
    "warmup_steps": [0, 50], "group_by_length": [true, false], "no_cuda": [true],
    "optim": ["adamw_hf", "sgd"], "report_to": ["none", ["wandb"]], "logging_dir": ["tb"],
    "split_batches": [true], "torchdynamo": ["eager"], "include_inputs_for_metrics": [true],
    "per_gpu_train_batch_size": [4], "lora_r": [8]})");
  const Value keys = json(R"({
    "transformer_layer_cls_to_wrap": ["Block", ["A", "B"]], "forward_prefetch": [true, "false"],
    "backward_prefetch": ["backward_post"], "fsdp_use_orig_params": [false],
    "activation_checkpointing": [true], "offload_params": [true]})");
  const Value words = json(R"(["", "full_shard", "shard_grad_op offload auto_wrap", "no_shard"])");
  std::mt19937 random(2);
  constexpr int kRounds = 150;
  int refused = 0;
  for (int round = 0; round < kRounds; ++round) {
    Value config = drawn(random, fields);
    set_member(*config.mapping(), "output_dir", "o");
    if (const Value& fsdp = pick(random, *words.list()); fsdp.truthy()) {
      set_member(*config.mapping(), "fsdp", fsdp);
      set_member(*config.mapping(), "fsdp_config", drawn(random, keys));
    }
    CAPTURE(config);
    const std::string_view flags = round % 2 ? "--from 4.49" : "";
    if (!check_properties("training_args.json", json_document(config), flags,
                          pick(random, kReleases).name)) {
      ++refused;
      // The release that it is written for can express it.
      CHECK(check_properties("training_args.json", json_document(config), "--from 4.49", "4.49"));
    }
  }
  CHECK(refused * 2 < kRounds);
}

TEST_CASE("stripping leaves its input alone, keeps the order and takes one prefix") {
  const Value keys = json(R"({"fsdp_a": [1], "a": [1, 2], "fsdp_fsdp_b": [3], "xla_fsdp_v2": [4],
                              "fsdp_c": [{"fsdp_d": 5}]})");
  const Value names = json(R"({"fsdp_a": "a", "a": "a", "fsdp_fsdp_b": "fsdp_b",
                               "xla_fsdp_v2": "xla_fsdp_v2", "fsdp_c": "c"})");
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    Value config = drawn(random, keys);
    std::ranges::shuffle(*config.mapping(), random);
    const std::string before = json_line(config);
    Mapping expected;
    for (const Entry& entry : *config.mapping()) {
      const std::string_view name = names.find(entry.key)->text();
      if (!find_entry(expected, name)) expected.push_back({std::string(name), entry.value});
    }
    const std::vector<Twins> twins = find_twins(*config.mapping());
    CHECK(json_line(config) == before);
    CHECK(twins.size() == config.mapping()->size() - expected.size());
    for (const Twins& pair : twins) {
      CHECK(pair.prefixed != pair.bare);
      CHECK(names.find(pair.prefixed->key)->text() == names.find(pair.bare->key)->text());
    }
  }
}

}  // namespace
}  // namespace trainargs
