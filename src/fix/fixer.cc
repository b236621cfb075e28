#include "fix/fixer.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "fix/fsdp_flags.h"
#include "fix/rewrite_proof.h"
#include "fix/trial.h"
#include "fs/overlay.h"
#include "syntax/encoding.h"

namespace trainargs {
namespace {

/// Each proof reads the whole file, so their number is bounded by its size.
std::size_t affordable_proofs(const Input& input) {
  constexpr std::size_t kFewest = 16;
  return std::clamp(limits::kProvedBytes / (input.sources[0].text.size() + 1), kFewest,
                    limits::kProofs);
}

void label(Diagnostic& finding, const Proof& proof) {
  if (proof.verdict == Proven::harmful) finding.fix.clear();
  if (finding.fix_is_safe && !proof.reason.empty()) finding.with_more_help(proof.reason);
  finding.fix_is_safe = proof.verdict == Proven::safe;
}

void withhold(Diagnostic& finding, std::string_view reason) {
  finding.fix.clear();
  finding.with_more_help(reason);
}

}  // namespace

Prover Fixer::prover() {
  return {file_.input, file_.options, [this](const EditedTexts& texts) {
            Overlay overlay(examiner_.files());
            const Sources& sources = file_.input.sources;
            for (const auto& [index, text] : texts) {
              if (index != 0)
                overlay.put(sources[index].path, encode_text(text, sources[index].encoding));
            }
            const auto own = texts.find(0);
            const std::string text = own == texts.end() ? edited_file(sources[0], {}) : own->second;
            return Examiner::reopen(file_, overlay, encode_text(text, sources[0].encoding));
          }};
}

void Fixer::keep_within_scope(Diagnostic& finding) {
  const std::uint8_t index = finding.fix[0].span().source;
  const std::string& path = file_.input.sources[index].path;
  if (index == 0) {
    if (file_.found.reach == Reach::discovered && !is_in_environment(path) &&
        is_in_environment(examiner_.files().real_path(path))) {
      withhold(finding, "it is not fixed, since it is a link into an installed environment");
    } else if (!scope_.includes(path))
      withhold(finding, "it is not fixed through this link, which leads out of the named folders");
  } else if (!scope_.includes_linked(path) || !examiner_.is_live(path)) {
    withhold(finding, concat("the fix lies in ", path, ", which is not among the files to fix"));
  } else if (!moves_a_run(finding.rule)) {
    finding.fix_is_safe = false;  // other runs may name that file too
  }
}

void Fixer::prove_rewrite(Diagnostic& finding) {
  for (const Edit& edit : finding.fix) {
    if (edit.file.empty() || (scope_.includes(edit.file) && examiner_.is_live(edit.file))) continue;
    return withhold(finding,
                    concat("the fix lies in ", edit.file, ", which is not among the files to fix"));
  }
  if (is_fixing_ && !rewrites_hold(std::array<const Diagnostic*, 1>{&finding}, file_))
    finding.fix.clear();
}

void Fixer::bring_readers_along(Diagnostic& finding, ReaderSearch& search) {
  const Readership readership = search.of(finding);
  if (!readership.objection.empty()) {
    finding.fix_is_safe = false;
    finding.with_more_help(readership.objection);
  }
  if (readership.breaks_a_reader) return finding.fix.clear();
  const python::Module* own =
      readership.to_rename.empty() ? nullptr : file_.project->index.at(file_.found.path);
  for (const Reader& reader : readership.to_rename) {
    if (reader.module == own) {
      finding.fix.push_back({Edit::Kind::rename, {{reader.span, {}}}, finding.fix[0].replacement});
    } else if (scope_.includes(reader.path) && examiner_.is_live(reader.path)) {
      renamed_elsewhere_[&finding].push_back(reader);
      finding.fix_goes_further = true;
    } else {
      return withhold(finding,
                      concat(reader.path, " reads it too, and is not among the files to fix"));
    }
  }
}

void Fixer::prove(Diagnostics& findings) {
  const Input& input = file_.input;
  if (!file_.options.releases().empty())
    offer_fsdp_flags(input, file_.options.releases().last(), findings);
  // A search leaves alone what a run has stored, and a doc may show the past.
  const bool is_fixed = (file_.role == Opened::Role::live || file_.found.reach == Reach::named) &&
                        (input.sources[0].syntax != Syntax::markdown || scope_.includes_pages());
  std::optional<ReaderSearch> search;
  // The same fix in each command of a script is one proof, unless that proof fails.
  std::map<std::pair<Rule, std::string_view>, std::vector<Diagnostic*>> groups;
  for (Diagnostic& finding : findings.all()) {
    if (!is_fixed) finding.fix.clear();
    if (!finding.fix.empty()) keep_within_scope(finding);
    if (is_rewrite(finding)) prove_rewrite(finding);
    if (finding.fix.empty() || is_rewrite(finding)) continue;
    if (!search) search.emplace(file_.project->runs, file_);
    bring_readers_along(finding, *search);
    if (!finding.fix.empty()) groups[{finding.rule, finding.key}].push_back(&finding);
  }
  if (groups.empty()) return;
  Prover proofs = prover();
  std::size_t left = affordable_proofs(input);
  const auto proof_of = [&](std::span<Diagnostic* const> some) {
    if (left == 0) return Proof();
    --left;
    return proofs.prove(std::vector<const Diagnostic*>(some.begin(), some.end()));
  };
  for (const auto& [name, group] : groups) {
    const Proof together = proof_of(group);
    // One bad fix spoils the proof of all, so each is then tried alone, if that can be afforded.
    const bool speaks_for_each =
        together.verdict == Proven::safe || group.size() == 1 ||
        (together.verdict == Proven::unsafe &&
         (group.size() > left || std::ranges::none_of(group, &Diagnostic::fix_is_safe)));
    for (Diagnostic* const& finding : group)
      label(*finding, speaks_for_each ? together : proof_of({&finding, 1}));
  }
}

ChangeSet Fixer::choose(const Diagnostics& findings, Proven least) {
  std::vector<const Diagnostic*> chosen;
  std::vector<const Diagnostic*> rewrites;
  for (const Diagnostic& finding : findings.all()) {
    if (!finding.fix.empty() && (finding.fix_is_safe || least == Proven::unsafe))
      (is_rewrite(finding) ? rewrites : chosen).push_back(&finding);
  }
  // These move what the others would edit, which then get the next round.
  for (rewrites = without_collisions(rewrites); !rewrites.empty();
       rewrites.resize(rewrites.size() / 2)) {
    if (rewrites.size() == 1 || rewrites_hold(rewrites, file_))
      return rewrites_of(rewrites, file_, file_.project->index);
  }
  if (chosen.empty()) return {};
  // Together if they hold together, else as many of the first as do. The rest get another round.
  for (Prover proofs = prover(); !chosen.empty() && proofs.prove(chosen).verdict < least;)
    chosen.resize(chosen.size() / 2);
  if (chosen.empty()) return {};

  const Sources& sources = file_.input.sources;
  ChangeSet set{{sources[0]}};
  const auto in_source = [&](std::uint8_t index) -> FileEdits& {
    return edits_of(set, sources[index].path, [&] { return sources[index]; });
  };
  for (const auto& [index, edits] : edits_by_source(chosen))
    in_source(index).splices = splices_for(sources[index], edits);
  for (const Diagnostic* finding : chosen) {
    const Span& lead = finding->fix[0].span();
    in_source(lead.source).note(*finding, sources[finding->span.source]);
    for (const Reader& reader : renamed_elsewhere_[finding]) {
      FileEdits& file =
          edits_of(set, reader.path, [&] { return source_of(*reader.module, examiner_.files()); });
      file.splices.push_back(
          {reader.span.begin, reader.span.end, std::string(finding->fix[0].replacement.text())});
      file.fixed_at.push_back(reader.span.begin);
    }
  }
  return set;
}

}  // namespace trainargs
