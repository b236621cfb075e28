// The layer classes that FSDP is to wrap, against the model that is trained.
#include <algorithm>

#include "base/text.h"
#include "catalog/launch_tables.h"
#include "project/configs/named_model.h"
#include "rules/launch/launch_rules.h"

namespace trainargs {
namespace {

using ModelTypes = std::vector<const ModelType*>;

bool has_layer(const ModelTypes& types, std::string_view layer) {
  return std::ranges::any_of(types,
                             [&](const ModelType* type) { return among(type->layers, layer); });
}

/// A class that Transformers does not know may be the project's own.
bool is_known_layer(std::string_view layer) {
  return std::ranges::any_of(kModelTypes,
                             [&](const ModelType& type) { return among(type.layers, layer); });
}

bool starts_a_word(std::string_view name, std::string_view part) {
  const std::size_t at = name.find(part);
  return at != std::string_view::npos && (at == 0 || !is_letter(name[at - 1]));
}

/// "gemma-2-" says more than "gemma", so a part counts only if no longer one holds it.
ModelTypes types_by_name(std::string_view model) {
  const std::string name = lower(last_part(model.substr(0, model.find_last_not_of('/') + 1), '/'));
  ModelTypes types;
  for (const ModelName& hint : kModelNames) {
    if (!starts_a_word(name, hint.part)) continue;
    const bool is_outdone = std::ranges::any_of(kModelNames, [&](const ModelName& other) {
      return other.part != hint.part && other.part.starts_with(hint.part) &&
             contains(name, other.part);
    });
    if (is_outdone) continue;
    for (const ModelType& type : kModelTypes) {
      if (std::ranges::any_of(hint.type_prefixes, [&](std::string_view prefix) {
            return type.name.starts_with(prefix);
          }))
        types.push_back(&type);
    }
  }
  return types;
}

void against_model_config(const Value& model, const Entry& entry, const List& layers,
                          Findings& findings) {
  const Value* name = model.find("model_type");
  const auto type = std::ranges::find(kModelTypes, name ? name->text() : "", &ModelType::name);
  // With `auto_map`, the model brings its own code.
  if (type == kModelTypes.end() || type->holds_other_models || model.find("auto_map")) return;
  const ModelTypes types{&*type};
  // A script may put the model together with another, such as an image encoder.
  const bool has_its_own = std::ranges::any_of(
      layers, [&](const Value& layer) { return has_layer(types, layer.text()); });
  for (const Value& layer : layers) {
    if (has_layer(types, layer.text()) || !is_known_layer(layer.text())) continue;
    findings
        .add(kCrash.doubted_if(has_its_own, "the script may join it with another model"),
             Rule::other_models_layer, entry.key, entry.value.span(),
             concat("a model of type \"", type->name, "\" has no layer `", layer.text(), "`"))
        .with_related(name->span(), "the model's type")
        .with_help(concat("its layers are ", join(type->layers, ", ")));
  }
}

void against_name(const Value& name, const Entry& entry, const List& layers, Findings& findings) {
  const ModelTypes types = types_by_name(name.text());
  if (types.empty() || std::ranges::any_of(layers, [&](const Value& layer) {
        return has_layer(types, layer.text()) || !is_known_layer(layer.text());
      })) {
    return;
  }
  findings
      .add(kCrash.doubted("the name may mislead"), Rule::other_models_layer, entry.key,
           entry.value.span(),
           concat("by its name, the model has no layer `", layers[0].text(), "`"))
      .with_related(name.span(), "the model")
      .with_help(
          concat("a model of type \"", types[0]->name, "\" has ", join(types[0]->layers, ", ")));
}

}  // namespace

void check_layers_of_model(const Config& config, const FsdpRun& run, Findings& findings) {
  constexpr FsdpKey kLayers = FsdpKey::transformer_layer_cls_to_wrap;
  const Entry* entry = run.origin(kLayers);
  const List* layers = run[kLayers].list();
  if (!run.enabled() || !entry || !layers || layers->empty() || !run.uses(kLayers)) return;
  if (const LinkedFile* model = config.linked(Link::model_config)) {
    against_model_config(model->root, *entry, *layers, findings);
  } else if (const Value* name = named_model(config)) {
    against_name(*name, *entry, *layers, findings);
  }
}

void check_wrapped_layers(const Subject& subject, Findings& findings) {
  if (subject.fsdp()) check_layers_of_model(subject.config(), *subject.fsdp(), findings);
}

}  // namespace trainargs
