#include "model/runs/candidates.h"

#include "base/text.h"
#include "model/runs/load.h"
#include "project/configs/dialect.h"
#include "project/configs/prefilter.h"
#include "rules/recipe_launch.h"
#include "syntax/python/limits.h"

namespace trainargs {
namespace {

bool is_ours_though_unreadable(const Input& input, Reach reach) {
  const Source& source = input.sources[0];
  const Diagnostic& cause = input.findings.all().back();
  const bool is_named = reach == Reach::named;
  if (cause.several_documents) {
    // Kubernetes files are YAML of several documents, and logs are JSON of several.
    return source.syntax == Syntax::yaml ? is_named && is_named_as_ours(source.path)
                                         : is_named || is_named_as_ours(source.path);
  }
  if (is_named || source.syntax == Syntax::python) return true;
  if (source.syntax == Syntax::markdown) return false;
  if (source.syntax == Syntax::shell) {
    return contains(source.text, "--per_device_train_batch_size") &&
           cause.rule == Rule::syntax_error;
  }
  return is_named_as_ours(source.path) ||
         (cause.rule != Rule::limit_exceeded && looks_like_ours(source.text));
}

bool is_ours(const Input& input, Reach reach) {
  if (!input.readable) return is_ours_though_unreadable(input, reach);
  if (input.configs.empty()) return input.sources[0].notebook && !input.findings.all().empty();
  const Config& config = input.configs[0];
  // The record of a finished run has nothing left to correct.
  if (config.is_tracker_log && reach == Reach::discovered) return false;
  return config.dialect != Dialect::foreign || config.syntax == Syntax::pickle ||
         (!config.root.mapping() && is_named_as_ours(input.sources[0].path));
}

bool is_launch_script(FileSystem& files, const Input& input) {
  return input.readable && input.sources[0].syntax == Syntax::shell &&
         launches_a_recipe(files, input.sources[0]);
}

/// Nothing for a file that a prefilter shows not to be ours.
std::optional<Input> load_candidate(FileSystem& files, const Found& found) {
  if (found.reach == Reach::discovered && syntax_by_name(found.path) == Syntax::python) {
    const bool is_notebook = found.path.ends_with(".ipynb");  // only its code gets the prefilter
    const std::optional<std::string> code = files.read_start(
        found.path, (is_notebook ? limits::kNotebookBytes : limits::kPythonBytes) + 1);
    if (!code || !(is_notebook || may_be_ours(*code, Syntax::python))) return std::nullopt;
    return load(files, found, *code);
  }
  if (found.reach == Reach::named || is_named_as_ours(found.path)) return load(files, found);
  constexpr std::size_t kLargestConfig = 1U << 20U;
  const Syntax syntax = syntax_by_name(found.path).value_or(Syntax::pickle);
  if (syntax == Syntax::pickle) return std::nullopt;
  // Data sets are JSON too, and need not be read to be passed over.
  if (syntax == Syntax::json && files.status(found.path).size >= kLargestConfig)
    return std::nullopt;
  const std::optional<std::string> bytes = files.read_start(found.path, kLargestConfig);
  if (!bytes || bytes->size() == kLargestConfig) return std::nullopt;
  if (!may_be_ours(*bytes, syntax) && !(syntax == Syntax::shell && may_launch_a_recipe(*bytes)))
    return std::nullopt;
  return load(files, found, *bytes);
}

}  // namespace

std::optional<Input> load_if_ours(FileSystem& files, const Found& found) {
  if (found.failure) return load(files, found);
  if (is_origin_path(found.path)) return std::nullopt;  // it is judged with its JSON
  if (last_part(found.path, '/') == kTrainerStateName) {
    Input input = load(files, found);
    // A long run's log of losses makes it large, and it is the Trainer's file, not the user's.
    return input.readable || found.reach == Reach::named ? std::optional(std::move(input))
                                                         : std::nullopt;
  }
  std::optional<Input> input = load_candidate(files, found);
  if (!input || !(is_ours(*input, found.reach) || is_launch_script(files, *input)))
    return std::nullopt;
  if (!input->readable && found.reach == Reach::discovered) {
    Diagnostic& cause = input->findings.all().back();
    // Python that we cannot read may be a template, or in an encoding that it declares.
    if (cause.rule == Rule::lfs_pointer || found.path.ends_with(".py"))
      cause.severity = Severity::warning;
  }
  return input;
}

}  // namespace trainargs
