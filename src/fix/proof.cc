#include "fix/proof.h"

#include <algorithm>
#include <set>

#include "fix/outcome.h"
#include "fix/surroundings.h"
#include "syntax/editor.h"

namespace trainargs {
namespace {

/// Finds the edits of one tree, so that a file's many configs do not each go through all.
class EditFinder {
 public:
  explicit EditFinder(const EditsBySource& all) {
    for (const auto& [source, edits] : all) {
      for (const Edit& edit : edits) by_place_.emplace(std::pair(source, edit.span().begin), &edit);
    }
  }

  [[nodiscard]] std::vector<Edit> in(const Value& tree) const {
    std::set<const Edit*> found;
    collect(tree, found);
    std::vector<Edit> edits;
    edits.reserve(found.size());
    for (const Edit* edit : found) edits.push_back(*edit);
    return edits;
  }

 private:
  void note(const Span& span, std::set<const Edit*>& found) const {
    const auto [begin, end] = by_place_.equal_range({span.source, span.begin});
    for (auto edit = begin; edit != end; ++edit) found.insert(edit->second);
  }

  void collect(const Value& tree, std::set<const Edit*>& found) const {
    note(tree.span(), found);
    for (const Value& item : tree.list() ? std::span(*tree.list()) : std::span<const Value>())
      collect(item, found);
    if (!tree.mapping()) return;
    for (const Entry& entry : *tree.mapping()) {
      note(entry.key_span, found);
      collect(entry.value, found);
    }
  }

  std::multimap<std::pair<std::uint8_t, std::uint32_t>, const Edit*> by_place_;
};

/// In a script or in code, "${name}" is a variable and not the key.
bool changes_only(const Value& before, const Value& after, const EditFinder& finder,
                  bool may_refer_to_keys) {
  const std::vector<Edit> edits = finder.in(before);
  return reads_as_edited(before, after, edits) &&
         !(may_refer_to_keys && refers_to_edited_key(before, edits));
}

bool changes_only(const Config& before, const Config& after, const EditFinder& finder) {
  const auto is_as_edited = [&](const LinkedFile& one, const LinkedFile& other) {
    return changes_only(one.root, other.root, finder, true);
  };
  return changes_only(before.root, after.root, finder, !before.command && !before.code) &&
         std::ranges::equal(before.links, after.links, is_as_edited);
}

/// Whether the edits left one of a file's several configs as it was.
bool is_untouched(const Config& before, const Config& after) {
  return reads_as_edited(before.root, after.root, {}) &&
         std::ranges::equal(before.links, after.links, {}, &LinkedFile::root, &LinkedFile::root) &&
         (!before.command || std::ranges::equal(before.command->flags, after.command->flags, {},
                                                &Flag::name, &Flag::name));
}

}  // namespace

EditsBySource edits_by_source(Fixes fixes) {
  EditsBySource all;
  std::set<std::tuple<std::uint8_t, std::uint32_t, Edit::Kind>> seen;  // two may share a reader
  for (const Diagnostic* finding : fixes) {
    for (const Edit& edit : finding->fix) {
      const Span& span = edit.span();
      if (seen.emplace(span.source, span.begin, edit.kind).second) all[span.source].push_back(edit);
    }
  }
  return all;
}

Prover::Prover(const Input& input, const CheckOptions& options, Reread reread)
    : input_(input),
      options_(options),
      reread_(std::move(reread)),
      surroundings_(surroundings(input)) {
  for (const Config& config : input.configs) {
    if (!config.command) continue;
    for (const Flag& flag : config.command->flags)
      scripts_by_flag_[flag.name_span.begin].insert(config.command->script);
  }
}

/// Flags in an array may go to a second script, whose parser we know nothing of.
bool Prover::serves_several_programs(const Edit& edit) const {
  return std::ranges::any_of(edit.places, [&](const Place& place) {
    const auto scripts = scripts_by_flag_.find(place.key.begin);
    return place.key.known && place.key.source == 0 && scripts != scripts_by_flag_.end() &&
           scripts->second.size() > 1;
  });
}

const Baseline& Prover::baseline_of(std::size_t config) {
  const auto [found, is_new] = baselines_.try_emplace(config);
  if (is_new) found->second = Baseline::of(input_.configs[config], input_.sources, options_);
  return found->second;
}

Proof Prover::prove(Fixes fixes) {
  const EditsBySource edits = edits_by_source(fixes);
  Proof proof{std::ranges::all_of(fixes, &Diagnostic::fix_is_safe) ? Proven::safe : Proven::unsafe};
  EditedTexts texts;
  for (const auto& [index, some] : edits) {
    Splices splices = splices_for(input_.sources[index], some);
    if (splices.empty()) return {};
    texts[index] = edited_file(input_.sources[index], std::move(splices));
    if (std::ranges::any_of(some, [&](const Edit& edit) { return serves_several_programs(edit); }))
      proof = {Proven::unsafe, "the same flags go to another script"};
  }
  const Input after = reread_(texts);
  const EditFinder finder(edits);
  if (!after.readable || after.configs.size() != input_.configs.size() ||
      !changes_only(input_.document, after.document, finder, true) ||
      surroundings(after) != surroundings_) {
    return {};
  }
  const Intent intent(fixes);
  for (std::size_t i = 0; i < input_.configs.size(); ++i) {
    const Config& before = input_.configs[i];
    const Config& edited = after.configs[i];
    if (!changes_only(before, edited, finder)) return {};
    if (after.configs.size() > 1 && is_untouched(before, edited)) continue;
    const Trial trial({before, input_.sources}, {edited, after.sources}, options_, intent);
    proof = trial.verdict(baseline_of(i), std::move(proof));
    if (proof.verdict == Proven::harmful) break;
  }
  return proof;
}

}  // namespace trainargs
