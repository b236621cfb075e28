#include "model/runs/candidates.h"

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"
#include "model/runs/load.h"
#include "project/configs/dialect.h"
#include "project/configs/prefilter.h"
#include "project/configs/python_prefilter.h"
#include "syntax/document.h"

namespace trainargs {
namespace {

bool is_ours_though_unreadable(const Input& input, Reach reach) {
  const Source& source = input.sources[0];
  const Diagnostic& cause = input.findings.all().back();
  if (reach == Reach::named || is_named_as_ours(source.path)) return true;
  if (cause.several_documents) return false;  // a log of JSON lines
  switch (source.syntax) {
    case Syntax::python:
    case Syntax::pickle: return true;  // which is also a file that could not be opened
    case Syntax::markdown:
    case Syntax::shell: return source.text.empty() || has_trainer_flags(source.text);
    case Syntax::json:
    case Syntax::yaml: break;
  }
  return looks_like_ours(source.text);
}

bool is_ours(const Input& input, Reach reach) {
  if (!input.readable) return is_ours_though_unreadable(input, reach);
  if (input.configs.empty()) return input.module.has_value();
  const Config& config = input.configs[0];
  return config.dialect != Dialect::foreign || config.syntax == Syntax::pickle ||
         (!config.root.mapping() && is_named_as_ours(input.sources[0].path));
}

/// Data sets are JSON too, and need not be read whole to be passed over.
bool is_data_set(FileSystem& files, const std::string& path) {
  constexpr std::size_t kEnough = 1U << 13U;
  if (files.status(path).size < limits::kMiB) return false;
  const std::string start = files.read_start(path, kEnough).value_or("");
  return !trim(start).starts_with('{') || !looks_like_ours(start);
}

/// Nothing for a file that the prefilter shows not to be ours.
std::optional<Input> load_candidate(FileSystem& files, const Found& found) {
  const Syntax syntax = syntax_by_name(found.path).value_or(Syntax::pickle);
  if (found.reach == Reach::named || (syntax != Syntax::python && is_named_as_ours(found.path)))
    return load(files, found);
  if (syntax == Syntax::pickle || (syntax == Syntax::json && is_data_set(files, found.path)))
    return std::nullopt;
  const std::optional<std::string> bytes = files.read_start(found.path, byte_limit(found.path) + 1);
  if (!bytes)
    return files.status(found.path).is_file() ? std::optional(load(files, found)) : std::nullopt;
  // Of a notebook, only the code gets the prefilter.
  const bool is_wanted =
      found.path.ends_with(".ipynb") || may_be_ours(*bytes, syntax) ||
      (found.is_of_whole_project && syntax == Syntax::python && names_a_library(*bytes));
  if (!is_wanted) return std::nullopt;
  return load(files, found, *bytes);
}

/// Nobody has said that a file which a search meets is ours. If it cannot be read, that is a fault
/// only where its name or its keys show it to be ours, and its own reader would refuse it too.
bool is_only_unread(const Input& input) {
  const Source& source = input.sources[0];
  if (is_named_as_ours(source.path) && source.syntax != Syntax::python) return false;
  // Python that we cannot read may be a template, or in an encoding that it declares.
  return input.findings.all().back().rule != Rule::syntax_error || source.path.ends_with(".py") ||
         source.syntax == Syntax::markdown || last_part(source.path, '/') == kTrainerStateName;
}

}  // namespace

std::optional<Input> load_if_ours(FileSystem& files, const Found& found) {
  if (found.failure) return load(files, found);
  if (is_origin_path(found.path)) return std::nullopt;  // it is judged with its JSON
  const bool is_state = last_part(found.path, '/') == kTrainerStateName;
  std::optional<Input> input = is_state ? load(files, found) : load_candidate(files, found);
  if (!input || !(is_state || is_ours(*input, found.reach) || !input->launches.empty()))
    return std::nullopt;
  if (!input->readable && found.reach == Reach::discovered) {
    Diagnostic& cause = input->findings.all().back();
    if (cause.rule == Rule::lfs_pointer) {
      cause.severity = Severity::warning;
    } else if (is_only_unread(*input)) {
      cause = unread_file(std::move(cause));
    }
  }
  return input;
}

}  // namespace trainargs
