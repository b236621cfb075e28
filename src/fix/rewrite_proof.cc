#include "fix/rewrite_proof.h"

#include <algorithm>

#include "base/failure.h"
#include "fix/readers.h"
#include "fs/overlay.h"
#include "syntax/encoding.h"

namespace trainargs {
namespace {

auto place_of(const Edit& edit) {
  return std::tuple(edit.file, edit.span().begin, edit.span().end);
}

bool is_same_fix(const Diagnostic& one, const Diagnostic& other) {
  return std::ranges::equal(one.fix, other.fix, [](const Edit& left, const Edit& right) {
    return place_of(left) == place_of(right) && left.replacement == right.replacement;
  });
}

/// Two removals from one list may each count on the comma that the other takes.
bool touches(const Edit& one, const Edit& other) {
  constexpr std::uint32_t kComma = 2;
  return one.file == other.file && one.span().begin <= other.span().end + kComma &&
         other.span().begin <= one.span().end + kComma;
}

std::size_t count_like(const Diagnostics& findings, const Diagnostic& one) {
  return static_cast<std::size_t>(std::ranges::count_if(
      findings.all(),
      [&](const Diagnostic& other) { return other.rule == one.rule && other.key == one.key; }));
}

std::size_t count_crashes(const Diagnostics& findings) {
  return static_cast<std::size_t>(std::ranges::count_if(
      findings.all(), [](const Diagnostic& one) { return one.claim.effect == Effect::crash; }));
}

}  // namespace

ChangeSet rewrites_of(Fixes fixes, const Opened& file, Index& index) {
  ChangeSet set{{file.input.sources[0]}};
  for (auto finding = fixes.begin(); finding != fixes.end(); ++finding) {
    const auto file_of = [&](const Edit& edit) -> FileEdits& {
      if (edit.file.empty()) return set[0];
      return edits_of(set, edit.file,
                      [&] { return source_of(*index.at(edit.file), index.files()); });
    };
    file_of((*finding)->fix[0]).note(**finding, file.input.sources[0]);
    const auto is_same = [&](const Diagnostic* earlier) {
      return is_same_fix(*earlier, **finding);
    };
    if (std::any_of(fixes.begin(), finding, is_same)) continue;
    for (const Edit& edit : (*finding)->fix) {
      file_of(edit).splices.push_back(
          {edit.span().begin, edit.span().end, std::string(edit.replacement.text())});
    }
  }
  return set;
}

std::vector<const Diagnostic*> without_collisions(Fixes fixes) {
  std::vector<const Diagnostic*> apart;
  for (const Diagnostic* finding : fixes) {
    const auto collides = [&](const Diagnostic* earlier) {
      return !is_same_fix(*earlier, *finding) &&
             std::ranges::find_first_of(earlier->fix, finding->fix, touches) != earlier->fix.end();
    };
    if (std::ranges::none_of(apart, collides)) apart.push_back(finding);
  }
  return apart;
}

bool rewrites_hold(Fixes fixes, const Opened& file) {
  Index& base = file.project->index;
  const ChangeSet set = rewrites_of(fixes, file, base);
  Overlay overlay(base.files());
  std::vector<std::string> changed;
  for (const FileEdits& other : std::span(set).subspan(1)) {
    if (other.source.notebook) return false;  // no file imports one
    changed.push_back(other.source.path);
    overlay.put(changed.back(),
                encode_text(spliced(other.source.text, other.splices), other.source.encoding));
  }
  Index index(overlay, base, changed);
  for (const std::string& path : changed) {
    if (!index.at(path) || index.at(path)->tree.faults.size() > base.at(path)->tree.faults.size())
      return false;
  }
  const Source& own = set[0].source;
  const Input after =
      Examiner::reopen(file, overlay, encode_text(edited_file(own, set[0].splices), own.encoding),
                       changed.empty() ? nullptr : &index);
  const auto faults = [](const Input& input) {
    return input.module->code->module->tree.faults.size();
  };
  if (!after.module || faults(after) > faults(file.input)) return false;
  const Diagnostics old_findings = check(file.input, file.options);
  const Diagnostics findings = check(after, file.options);
  return count_crashes(findings) <= count_crashes(old_findings) &&
         std::ranges::all_of(fixes, [&](const Diagnostic* finding) {
           const std::size_t left = count_like(findings, *finding);
           return left == 0 || left < count_like(old_findings, *finding);
         });
}

}  // namespace trainargs
