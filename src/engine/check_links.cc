// The part of `check --fix` that edits the DeepSpeed files of the runs.
#include "engine/check_file.h"
#include "engine/load.h"
#include "engine/save_fixed.h"

namespace trainargs {

void Checker::take_linked_fixes(CheckedFile& checked) {
  if (request_.fixing == Fixing::none || !request_.unsafe_fixes) return;
  std::erase_if(checked.findings.all(), [&](const Diagnostic& finding) {
    if (!has_linked_fix(finding)) return false;
    const std::string& path = checked.sources[finding.fix[0].span().source].path;
    if (projects_.excludes(path)) return false;
    linked_.add(files_.real_path(path), path, finding);
    return request_.fixing == Fixing::write;
  });
}

std::vector<CheckedFile> Checker::fixed_links() {
  std::vector<CheckedFile> all;
  for (const auto& [name, paths] : linked_.files()) {
    // It is read anew, since it may have got fixes of its own in its turn.
    Found found{name};
    found.is_argument = false;
    CheckedFile& checked = all.emplace_back(CheckedFile{load(files_, found).sources, {}});
    std::optional<AutoFilled> filled = with_auto_at(checked.sources[0], paths);
    std::string cause = filled ? "" : "it changed while it was checked";
    if (filled && request_.fixing == Fixing::write)
      cause = save_fixed(files_, found, filled->source);
    if (!filled || !cause.empty()) {
      checked.findings.error(Rule::write_failed, {}, {},
                             concat("cannot write \"auto\" for ", join(paths, ", "), ": ", cause));
      continue;
    }
    checked.fixed = filled->count;
    if (request_.fixing == Fixing::preview) checked.preview = std::move(filled->source);
  }
  return all;
}

}  // namespace trainargs
