#include "fix/fsdp_move.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "fix/block_edits.h"
#include "migrate/migration.h"
#include "model/launch/fsdp2_limits.h"
#include "model/launch/fsdp_run.h"
#include "rules/subject.h"
#include "rules/weigh.h"
#include "syntax/json/json.h"

namespace trainargs {
namespace {

constexpr std::string_view kBlock = "fsdp_config";
constexpr std::array kRecomputing{Field::activation_checkpointing, Field::gradient_checkpointing};

bool is_old_argument(const Entry& entry) {
  return entry.key.is(Field::fsdp_min_num_params) ||
         entry.key.is(Field::fsdp_transformer_layer_cls_to_wrap);
}

/// The arguments that bear on FSDP. A file of its keys alone is taken with the usual words.
Config sharding_part_of(const Config& config) {
  Config part{.dialect = Dialect::arguments, .syntax = config.syntax, .root = Mapping()};
  if (config.dialect == Dialect::fsdp) {
    part.root = Mapping{{"fsdp", "full_shard auto_wrap"}, {kBlock, "file"}};
    part.links.push_back({Link::fsdp_config, config.dialect, config.syntax, 0, config.root});
    return part;
  }
  if (const LinkedFile* file = config.linked(Link::fsdp_config)) part.links.push_back(*file);
  for (const Entry& entry : config.entries()) {
    if (entry.key.starts_with("fsdp") || (entry.key.is(Field::optim) && !is_unknown(entry.value)))
      part.root.mapping()->push_back(entry);
  }
  return part;
}

/// Leaves out each new key that the words of `fsdp` say already: other runs may share the block.
void drop_what_words_say(Mapping& after, const Mapping& before, const Value& words,
                         Release target) {
  const FsdpRun whole = trainer_fsdp(words, after, {target});
  for (const Entry& entry : Mapping(after)) {
    if (entry.key == "version" || find_fsdp_entry(before, entry.key)) continue;
    Mapping rest = after;
    erase_member(rest, entry.key);
    const FsdpRun without = trainer_fsdp(words, rest, {target});
    if (std::ranges::all_of(kAllFsdpKeys, [&](FsdpKey key) {
          return !whole.uses(key) || whole[key] == without[key];
        }))
      after = std::move(rest);
  }
}

/// Accelerate's keys for the run, with all of `before` that the generation reads.
Mapping launcher_block(const Mapping& before, const FsdpRun& run, int version) {
  Mapping after;
  for (const Entry& entry : before) {
    const std::optional<FsdpKey> key = find_fsdp_key(entry.key);
    const bool is_rewritten = key == FsdpKey::version || key == FsdpKey::sharding_strategy ||
                              key == FsdpKey::reshard_after_forward;
    if (!is_rewritten && !(key && version == 2 && info(*key).fsdp1_only)) after.push_back(entry);
  }
  const Value& strategy = run[FsdpKey::sharding_strategy];
  after.push_back({"fsdp_version", version});
  after.push_back(version == 2
                      ? Entry{"fsdp_reshard_after_forward", strategy.text() == "FULL_SHARD"}
                      : Entry{"fsdp_sharding_strategy", strategy});
  // The generations differ in this default.
  if (!run.origin(FsdpKey::state_dict_type))
    after.push_back({"fsdp_state_dict_type", run[FsdpKey::state_dict_type]});
  return after;
}

class FsdpMover {
 public:
  FsdpMover(const Opened& file, const Stack& source, std::optional<int> version)
      : file_(file),
        source_(source),
        version_(version),
        target_(file.options.stack.possible(Library::transformers).last()) {}

  Diagnostics run() {
    for (const Config& config : file_.input.configs) {
      const bool is_guarded = config.code && config.code->guard == python::Guard::deliberate;
      if (config.is_snapshot || config.origin || is_guarded) continue;
      if (config.dialect == Dialect::accelerate) move_launch_config(config);
      if (config.dialect == Dialect::arguments || config.dialect == Dialect::fsdp)
        move_arguments(config);
    }
    return std::move(found_);
  }

 private:
  Diagnostic& report(const Config& config, const Span& span, const Prediction& what,
                     std::string message, std::string help) {
    Finding finding{what, Rule::fsdp_move, "fsdp_config.version", span, std::move(message)};
    finding.with_help(std::move(help));
    return found_.all().emplace_back(weigh(std::move(finding), {&config, &file_.input.sources}));
  }

  [[nodiscard]] std::string purpose() const {
    return version_
               ? concat("the run is to use FSDP", std::to_string(*version_))
               : concat("in Transformers ", name_of(target_), " these settings give another FSDP");
  }

  /// Reports what stands in the way, and what will differ. False if something stands in the way.
  bool take_findings(const Config& config, const Span& place, const Migration& migration) {
    bool is_possible = true;
    consequence_.clear();
    for (Diagnostic finding : migration.findings.all()) {
      if (!finding.span.known) finding.span = place;
      const bool is_of_block =
          finding.rule == Rule::trainer_change && finding.key.starts_with(kBlock);
      if (finding.rule == Rule::cannot_carry) {
        report(config, finding.span, kLostSetting, finding.message, finding.help);
        is_possible = false;
      } else if (is_of_block && finding.severity == Severity::note) {
        consequence_ = concat(finding.message, "; ", finding.help);
      } else if (is_of_block || finding.rule == Rule::launcher_setting) {
        finding.rule = Rule::trainer_change;
        // A launch config stays one, and so keeps what only a launcher can set.
        if (config.dialect != Dialect::accelerate) found_.all().push_back(std::move(finding));
      }
    }
    return is_possible;
  }

  void move_launch_config(const Config& config) {
    const FsdpRun run = framework_fsdp(config.root, FsdpReader::accelerate);
    const Entry* block = find_entry(config.entries(), kBlock);
    if (!version_ || !run.enabled() || run[FsdpKey::version] == Value(*version_) || !block ||
        !block->value.mapping())
      return;
    const MigrateOptions options{.to = Stack::of(target_), .fsdp_version = version_};
    if (!take_findings(config, block->key_span, migrate(config, file_.input.sources, options)))
      return;
    const Mapping& before = *block->value.mapping();
    const BlockEdits edits =
        edits_between(block->value, launcher_block(before, run, *version_), config.syntax);
    Diagnostic& finding = report(config, block->key_span, kLostSetting, purpose(), edits.summary);
    finding.fix = edits.edits;
    finding.consequence = consequence_;
    if (version_ == 2 && run[FsdpKey::activation_checkpointing].truthy()) {
      finding.fix_is_safe = false;
      finding.help = concat(
          "first turn `fsdp_activation_checkpointing` off, and the Trainer's own checkpointing on "
          "in each run: ",
          kRecomputesWithOtherDropout);
    }
  }

  /// Without a pin that says otherwise, words and no version are from the time of FSDP1.
  [[nodiscard]] Stack written_for(bool is_in_new_form) const {
    const ReleaseSet switches = releases_that(Behaviour::fsdp_is_a_switch);
    if (is_in_new_form) return Stack::of(target_);
    const std::optional<Release> release = source_.release();
    const ReleaseSet pinned =
        stack_to_check({}, file_.versions.pins).possible(Library::transformers);
    return release && (!switches.contains(*release) || (pinned - switches).empty())
               ? Stack::of(*release)
               : Stack();
  }

  void move_arguments(const Config& config) {
    const Config part = sharding_part_of(config);
    const Entry* words = find_entry(part.entries(), "fsdp");
    if (!words || !words->value.truthy() || !behaves(target_, Behaviour::fsdp_is_a_switch)) return;
    const Span place = config.dialect == Dialect::fsdp ? config.root.span() : words->value.span();
    const Value* written = part.fsdp_keys();
    const Value block = written ? as_mapping(*written) : Value(Mapping());
    if (holds_unknown(part.root) || !block.mapping()) {
      const bool is_old = !words->value.boolean() && !is_unknown(words->value);
      if (version_ || is_old)
        report(config, place, kLostSetting.doubted("its settings could not be read"), purpose(),
               concat("see that `fsdp_config` says `version: ",
                      std::to_string(version_.value_or(1)), "`"));
      return;
    }
    const Entry* stated = find_fsdp_entry(*block.mapping(), "version");
    const MigrateOptions options{.from = written_for(stated && words->value.boolean()),
                                 .to = Stack::of(target_),
                                 .fsdp_version = version_};
    if (stated && !version_ && fsdp_meaning(FsdpKey::version, stated->value) == Value(2)) return;
    const Migration migration = migrate(part, file_.input.sources, options);
    if (!take_findings(config, place, migration)) return;
    const Value* output = migration.output.find(kBlock);
    Mapping after = output && output->mapping() ? *output->mapping() : Mapping();
    // Even the default is written, so that nobody takes the block for one of FSDP1's time.
    if (version_ && !find_fsdp_entry(after, "version")) after.push_back({"version", *version_});
    drop_what_words_say(after, *block.mapping(), words->value, target_);
    for (const Entry& entry : *block.mapping()) {
      // A block that has its version was moved already, and can only lack a key.
      const bool is_moved = stated && (!version_ || fsdp_meaning(FsdpKey::version, stated->value) ==
                                                        Value(*version_));
      if (!is_moved && !is_read_by_project(config, dotted(kBlock, entry.key))) continue;
      erase_member(after, without_prefix(entry.key));
      set_member(after, entry.key, entry.value);
    }
    write(config, *words, written, block, after, migration.output, place);
  }

  /// A flag has its mapping as JSON.
  static Value as_mapping(const Value& written) {
    if (written.is_null()) return Mapping();
    if (!written.text().starts_with('{')) return written;
    try {
      return read_inner_json(written.text());
    } catch (const ReadFailure&) {
      return {};  // the rule for its type has said so
    }
  }

  void write(const Config& config, const Entry& words, const Value* written, const Value& block,
             const Mapping& after, const Value& output, const Span& place) {
    BlockEdits change =
        edits_between(block, after, file_.input.sources[block.span().source].syntax);
    Mapping added;
    if (!written && !after.empty()) added.push_back({kBlock, after});
    if (!written) change.edits.clear();
    if (written && !written->mapping() && !change.edits.empty())
      change.edits = {
          replace_value(*written, written->string() ? Value(json_line(after)) : Value(after))};
    bool is_safe = true;
    for (const Field field : kRecomputing) {
      if (!output.find(name_of(field))) continue;
      change.summary += concat("; `", name_of(field), "` takes the place of FSDP's own");
      // A file of FSDP keys has no place for the Trainer's argument.
      is_safe = config.dialect != Dialect::fsdp;
      const auto is_given = [&](const Entry& entry) {
        return entry.key.is(kRecomputing[0]) || entry.key.is(kRecomputing[1]);
      };
      const auto given = std::ranges::find_if(config.entries(), is_given);
      if (given != config.entries().end()) {
        change.edits.push_back(replace_value(given->value, true));
      } else if (is_safe) {
        added.push_back({name_of(field), true});
      }
    }
    if (!added.empty()) change.edits.push_back(add_entries_after(words, std::move(added)));
    for (const Entry& entry : config.dialect == Dialect::fsdp ? Mapping() : config.entries()) {
      if (is_old_argument(entry)) change.edits.push_back(remove_entry(entry));
    }
    if (change.edits.empty()) return;
    Diagnostic& finding = report(config, place, kLostSetting, purpose(), change.summary);
    finding.fix = std::move(change.edits);
    finding.fix_is_safe = is_safe;
    finding.consequence = consequence_;
  }

  const Opened& file_;
  const Stack& source_;
  std::optional<int> version_;
  Release target_;
  Diagnostics found_;
  std::string consequence_;  // of the move that was last worked out
};

}  // namespace

Diagnostics find_fsdp_moves(const Opened& file, const Stack& source, std::optional<int> version) {
  return FsdpMover(file, source, version).run();
}

}  // namespace trainargs
