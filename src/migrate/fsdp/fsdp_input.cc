#include "migrate/fsdp/fsdp_input.h"

#include <algorithm>

#include "base/text.h"
#include "model/launch/launcher.h"
#include "model/prefixes.h"

namespace trainargs {
namespace {

/// The old argument must not be merged into a spelling that its release ignored.
void drop_ignored_spellings(Draft& draft, const FsdpInput& input, FsdpKey key, Mapping& block) {
  if (draft.is_assumed() || input.reader != FsdpReader::trainer) return;
  std::erase_if(block, [&](const Entry& entry) {
    if (find_fsdp_key(entry.key) != key ||
        trainer_reads(key, entry.key, draft.source, input.from_file)) {
      return false;
    }
    warn_left_out(draft, input, entry);
    return true;
  });
}

/// fsdp_min_num_params and fsdp_transformer_layer_cls_to_wrap were arguments before they were keys.
void fold_old_fields(Draft& draft, const FsdpInput& input, Mapping& block) {
  for (const auto& [field, key] :
       {std::pair{Field::fsdp_min_num_params, FsdpKey::min_num_params},
        {Field::fsdp_transformer_layer_cls_to_wrap, FsdpKey::transformer_layer_cls_to_wrap}}) {
    const Value& old = draft[field];
    if (!old.truthy() || (input.is_stored && has(draft.source, Field::fsdp_config))) {
      draft.clear(field, old.truthy() ? std::optional(Action::derived) : std::nullopt);
      continue;
    }
    drop_ignored_spellings(draft, input, key, block);
    const auto present = std::ranges::find_if(block, [&, wanted = key](const Entry& entry) {
      return find_fsdp_key(entry.key) == wanted;
    });
    Value value = old;
    if (present != block.end() && key == FsdpKey::min_num_params) {
      if (present->value.number() > old.number()) value = present->value;
    } else if (present != block.end()) {
      List classes = present->value.list() ? *present->value.list() : List{present->value};
      classes.push_back(old);
      value = std::move(classes);
    }
    const Release release = std::max(draft.source, releases_reading(key).first());
    set_member(block, present == block.end() ? trainer_spelling(key, release) : present->key,
               std::move(value));
    draft.slots[field].moved_to = Field::fsdp_config;
    draft.slots[Field::fsdp_config].stated =
        draft.slots[Field::fsdp_config].stated || draft.slots[field].stated;
    draft.clear(field, Action::converted);
  }
}

void apply_edits(const Draft& draft, Mapping& block, bool prefixed) {
  const auto erase = [&](std::string_view name) {
    std::erase_if(block, [&](const Entry& entry) {
      return without_prefix(entry.key) == without_prefix(name);
    });
  };
  for (const std::string& name : draft.options.drop) {
    if (name.starts_with("fsdp_config.")) erase(last_part(name, '.'));
  }
  for (const Entry& given : draft.options.set) {
    if (!given.key.starts_with("fsdp_config.")) continue;
    const std::string_view name = last_part(given.key, '.');
    const auto present = std::ranges::find_if(block, [&](const Entry& entry) {
      return without_prefix(entry.key) == without_prefix(name);
    });
    set_member(block,
               present != block.end() ? present->key : concat(prefixed ? kFsdpPrefix : "", name),
               given.value);
  }
}

void report_clashes(Draft& draft, const Mapping& block, std::string_view parent) {
  for (const Twins& twins : find_twins(block)) {
    if (!twins.agree) report_clash(twins, parent, draft.findings);
  }
}

/// Most snapshots: FSDP is off, and the config has only what the constructor filled in.
bool clear_if_idle(Draft& draft) {
  const Value& block = draft[Field::fsdp_config];
  const bool filled = draft.is_snapshot() && block.mapping() &&
                      !behaves(draft.source, Behaviour::fsdp_is_a_switch) &&
                      std::ranges::all_of(*block.mapping(), is_filled_in);
  const bool edited = std::ranges::any_of(
      draft.options.set, [](const Entry& given) { return given.key.starts_with("fsdp"); });
  if (draft[Field::fsdp].truthy() || !(block.is_null() || filled) || edited ||
      draft.config.linked(Link::fsdp_config) || draft[Field::fsdp_min_num_params].truthy() ||
      draft[Field::fsdp_transformer_layer_cls_to_wrap].truthy()) {
    return false;
  }
  if (filled) {
    for (const Entry& entry : *block.mapping())
      draft.record({kFsdpBlock, entry.key, Action::derived, &entry.value});
    draft.clear(Field::fsdp_config, Action::derived);
  }
  if (draft.is_moving() || !has(draft.target, Field::fsdp)) draft.clear(Field::fsdp);
  return true;
}

/// The whole launch config or axolotl config that the settings come from, if they do.
const Value* framework_root(const Config& config, FsdpReader& reader) {
  const LinkedFile* file = config.linked(Link::fsdp_config);
  const bool in_file = file && file->root.find(kFsdpBlock);
  const std::optional<FsdpReader> framework =
      framework_of(in_file ? file->dialect : config.dialect);
  if (!framework) return nullptr;
  reader = *framework;
  return in_file ? &file->root : &config.root;
}

const Value* trainer_block(Draft& draft, FsdpInput& input) {
  const Config& config = draft.config;
  if (const LinkedFile* file = config.linked(Link::fsdp_config)) {
    input.from_file = true;
    // A file given with --fsdp-config may be a recipe that has both `fsdp` and `fsdp_config`.
    const Value* words = file->root.find("fsdp");
    if (words && !draft[Field::fsdp].truthy()) draft.set(Field::fsdp, *words);
    const Value* inner = file->root.find(kFsdpBlock);
    return inner ? inner : &file->root;
  }
  if (config.dialect == Dialect::fsdp) {
    input.from_file = true;
    input.parent = {};
    return &config.root;
  }
  input.is_stored = draft.is_snapshot() && !draft.slots[Field::fsdp_config].fixed;
  return &draft[Field::fsdp_config];
}

}  // namespace

bool is_filled_in(const Entry& entry) {
  return !entry.value.truthy() && !entry.value.is_null() &&
         among(
             {"min_num_params", "fsdp_min_num_params", "xla", "xla_fsdp_v2", "xla_fsdp_grad_ckpt"},
             entry.key);
}

Diagnostic& warn_left_out(Draft& draft, const FsdpInput& input, const Entry& entry) {
  return draft.findings.warning(
      Rule::ignored_key, dotted(input.parent, entry.key), entry.key_span,
      concat("`", entry.key, "` is left out: it had no effect where it stood"));
}

std::optional<FsdpInput> gather_fsdp(Draft& draft) {
  static const Mapping kEmpty;
  if (draft.config.dialect == Dialect::arguments && clear_if_idle(draft)) return std::nullopt;
  FsdpInput input;
  input.parent = kFsdpBlock;
  const Value* root = framework_root(draft.config, input.reader);
  const Value* block = root ? root->find(kFsdpBlock) : trainer_block(draft, input);
  // A path inside a snapshot, or a wrong type, is left for validation.
  if (!root && !block->mapping() && !block->is_null()) return std::nullopt;
  input.original = block && block->mapping() ? block->mapping() : &kEmpty;

  Mapping edited = *input.original;
  std::erase_if(edited, [](const Entry& entry) { return holds_unknown(entry.value); });
  fold_old_fields(draft, input, edited);
  apply_edits(draft, edited, input.reader == FsdpReader::accelerate);
  if (!input.is_stored) report_clashes(draft, edited, input.parent);
  if (root) {
    Mapping whole = *root->mapping();
    set_member(whole, kFsdpBlock, std::move(edited));
    const bool is_launch_config = input.reader == FsdpReader::accelerate;
    const Value& kept =
        *draft.result.pool.keep(is_launch_config && draft.options.from.has(Library::accelerate)
                                    ? as_launcher_reads(std::move(whole), draft.options.from)
                                    : std::move(whole));
    input.block = kept.find(kFsdpBlock)->mapping();
    input.run = framework_fsdp(kept, input.reader);
    if (!input.run.enabled()) {
      draft.findings.error(Rule::fsdp_not_enabled, {}, {},
                           "this config does not turn FSDP on, so there is nothing to convert");
    }
    return input;
  }
  input.block = draft.result.pool.keep(std::move(edited))->mapping();
  const bool own_release = !draft.is_assumed() && !(draft.is_snapshot() && !input.is_stored);
  // The old top-level fields are read as the first release with the key would read it.
  const Release release = std::max(draft.source, info(Field::fsdp_config).releases.first());
  input.run = trainer_fsdp(
      draft[Field::fsdp], *input.block,
      {draft.slots[Field::fsdp].fixed && draft[Field::fsdp].boolean() ? draft.target : release,
       input.from_file, own_release ? std::nullopt : std::optional(draft.target)});
  if (release != draft.source && own_release) {
    input.run.set(FsdpKey::backward_prefetch,
                  trainer_default(FsdpKey::backward_prefetch, draft.source));
  }
  return input;
}

}  // namespace trainargs
