#include "fix/linked_fixes.h"

#include <algorithm>

#include "base/failure.h"
#include "fix/outcome.h"
#include "syntax/editor.h"
#include "syntax/json/json.h"

namespace trainargs {
namespace {

/// "fp16.enabled" for the key "deepspeed.fp16.enabled".
std::string path_of(const Diagnostic& finding) {
  return finding.key.substr(top_key(finding.key).size() + 1);
}

std::optional<Value> tree_of(const Source& source, std::uint8_t index = 0) {
  Diagnostics said_before;
  try {
    return read_json(source.text, index, said_before);
  } catch (const ReadFailure&) {
    return std::nullopt;
  }
}

bool cures(const Input& input, const Diagnostics& before, const CheckOptions& options) {
  std::map<std::uint8_t, NameSet> paths;
  for (const Diagnostic& finding : before.all()) {
    if (has_linked_fix(finding)) paths[finding.fix[0].span().source].insert(path_of(finding));
  }
  Input edited = input;
  for (const auto& [index, some] : paths) {
    std::optional<AutoFilled> filled = with_auto_at(input.sources[index], some);
    const std::optional<Value> root = filled ? tree_of(filled->source, index) : std::nullopt;
    if (!root) return false;
    edited.sources[index] = std::move(filled->source);
    for (Config& config : edited.configs) {
      for (LinkedFile& file : config.links) {
        if (file.source == index) file.root = *root;
      }
    }
  }
  const Diagnostics unedited = check(input, options);
  const Diagnostics after = check(edited, options);
  return std::ranges::none_of(after.all(), [&](const Diagnostic& found) {
    if (has_linked_fix(found)) return paths[found.fix[0].span().source].contains(path_of(found));
    return found.severity == Severity::error && !unedited.mentions(found.rule, found.key);
  });
}

}  // namespace

bool has_linked_fix(const Diagnostic& finding) {
  return finding.span.source == 0 && finding.fix.size() == 1 && finding.fix[0].span().source != 0 &&
         top_key(finding.key) == "deepspeed";
}

void prove_linked_fixes(const Input& input, Diagnostics& findings, const CheckOptions& options) {
  if (std::ranges::none_of(findings.all(), has_linked_fix) || cures(input, findings, options))
    return;
  for (Diagnostic& finding : findings.all()) {
    if (has_linked_fix(finding)) finding.fix.clear();
  }
}

std::optional<AutoFilled> with_auto_at(const Source& source, const NameSet& paths) {
  const std::optional<Value> before = tree_of(source);
  if (!before) return std::nullopt;
  std::vector<Edit> edits;
  for (const std::string& path : paths) {
    const Value* value = before->find_path(path);
    if (value && value->text() != "auto") edits.push_back(replace_value(*value, "auto"));
  }
  AutoFilled filled{source, edits.size()};
  filled.source.text = spliced(source.text, splices_for(source, edits));
  const std::optional<Value> after = tree_of(filled.source);
  return after && reads_as_edited(*before, *after, edits) ? std::optional(std::move(filled))
                                                          : std::nullopt;
}

void LinkedFixes::add(const std::string& real_path, const std::string& name,
                      const Diagnostic& finding) {
  const std::lock_guard lock(mutex_);
  File& file = files_[real_path];
  // Of several ways to the file, the order of the threads must not choose.
  if (file.name.empty() || std::pair(name.size(), name) < std::pair(file.name.size(), file.name))
    file.name = name;
  file.paths.insert(path_of(finding));
}

std::vector<LinkedFixes::File> LinkedFixes::files() const {
  const std::lock_guard lock(mutex_);
  std::vector<File> all;
  all.reserve(files_.size());
  for (const auto& [real_path, file] : files_) all.push_back(file);
  return all;
}

}  // namespace trainargs
