// The part of `check` for DeepSpeed files, which many runs share.
#include <algorithm>
#include <map>

#include "engine/check.h"
#include "fix/save_fixed.h"
#include "model/runs/load.h"

namespace trainargs {

void Checker::drop_repeats(const Found& found, CheckedFile& checked) {
  if (found.is_argument) return;
  const std::string searched = found.path.substr(0, found.root_length);
  const std::string root = concat(files_.real_path(searched.empty() ? "." : searched), "/");
  std::map<std::uint8_t, Diagnostics> alone;
  std::erase_if(checked.findings.all(), [&](const Diagnostic& finding) {
    if (finding.span.source == 0 || top_key(finding.key) != "deepspeed") return false;
    const auto [own, is_new] = alone.try_emplace(finding.span.source);
    const std::string& path = checked.sources[finding.span.source].path;
    if (is_new && files_.real_path(path).starts_with(root) && !projects_.excludes(path)) {
      const Input input = load(files_, {path, false, Reach::discovered});
      if (!input.configs.empty() && input.configs[0].dialect == Dialect::deepspeed)
        own->second = check(input, options_for(input));
    }
    return std::ranges::any_of(own->second.all(), [&](const Diagnostic& told) {
      return told.rule == finding.rule && told.severity == finding.severity &&
             told.span.begin == finding.span.begin;
    });
  });
}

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
