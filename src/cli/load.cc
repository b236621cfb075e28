#include "cli/load.h"

#include "read/failure.h"
#include "run/block_limit.h"
#include "run/detect.h"
#include "run/spelling.h"
#include "value/json_text.h"
#include "value/text.h"

namespace trainargs {
namespace {

constexpr std::string_view kStandardInput = "<stdin>";

/// A job runs from the project's root as often as from the file's own folder.
std::optional<std::string> locate(std::string_view name, const std::string& from) {
  constexpr int kFoldersUp = 4;
  if (name.starts_with("./")) name.remove_prefix(2);
  const std::string folder = disk::folder_of(from);
  std::vector<std::string> places{std::string(name)};
  if (!name.starts_with('/')) {
    places.insert(places.begin(), concat(folder, name));
    std::string above = folder;
    for (int step = 0; step < kFoldersUp && !disk::exists(above + ".git"); ++step) {
      const std::size_t slash =
          above.size() < 2 ? std::string::npos : above.rfind('/', above.size() - 2);
      above = above.empty() || above.ends_with("../") || above.ends_with("./")
                  ? concat(above, "../")
                  : above.substr(0, slash + 1);
      places.push_back(concat(above, name));
    }
  }
  for (std::string& place : places) {
    if (disk::is_file(place)) return std::move(place);
  }
  return std::nullopt;
}

std::optional<LinkedFile> read_linked(Input& input, const std::string& path) {
  constexpr std::size_t kMostSources = 250;
  if (input.sources.size() > kMostSources) {
    input.findings.error(Rule::limit_exceeded, {}, {}, "the file names too many other files");
    return std::nullopt;
  }
  const Span whole{.source = static_cast<std::uint8_t>(input.sources.size())};
  std::optional<Document> document;
  try {
    document = read_document(path, disk::read(path), input.sources, input.findings);
  } catch (const ReadFailure& failure) {
    input.sources.push_back({path});
    input.findings.error(failure.finding().rule, {}, whole, failure.finding().message);
  }
  if (!document) return std::nullopt;
  if (!document->root.mapping()) {
    input.findings.error(
        Rule::not_training_arguments, {}, whole,
        concat("the file holds ", kind_name(document->root), ", not a mapping of settings"));
    return std::nullopt;
  }
  if (!blocks_fit_limit(document->root, true, input.findings)) return std::nullopt;
  return LinkedFile{std::move(document->root), input.sources.back().syntax, whole.source};
}

/// Several commands of a script often name one file.
std::optional<LinkedFile> link(Input& input, const std::string& path) {
  for (const Config& config : input.configs) {
    for (const std::optional<LinkedFile>* linked : {&config.fsdp_file, &config.launch_file}) {
      if (*linked && input.sources[(*linked)->source].path == path) return *linked;
    }
  }
  return read_linked(input, path);
}

void follow_fsdp_config(Input& input, Config& config, Severity if_missing) {
  const Value* name = config.root.find("fsdp_config");
  if (!name || config.fsdp_file || !(name->gap() || (name->string() && name->truthy())) ||
      name->text().starts_with('{'))
    return;
  const bool unknown = is_unknown(*name) || contains(name->text(), "$");
  const std::optional<std::string> path =
      unknown ? std::nullopt : locate(name->text(), input.sources[0].path);
  if (path) {
    config.fsdp_file = link(input, *path);
  } else if (!unknown || if_missing == Severity::error) {
    input.findings
        .add(
            if_missing, Rule::missing_config_file, "fsdp_config", name->span(),
            concat("the FSDP config ", brief(*name),
                   unknown ? " has a path that is only known when the job runs" : " was not found"))
        .with_help(if_missing == Severity::error ? "give the file with `--fsdp-config FILE`, or "
                                                   "leave it out with `--drop fsdp_config`"
                                                 : "");
  }
}

std::optional<Release> release_after(std::string_view text, std::string_view label) {
  const std::size_t at = text.rfind(label);
  if (at == std::string_view::npos) return std::nullopt;
  constexpr std::size_t kEnough = 40;
  const std::vector<std::string_view> words =
      split(text.substr(at + label.size(), kEnough), "\": \r\n,");
  const std::optional<NamedRelease> named = words.empty() ? std::nullopt : parse_release(words[0]);
  // A development build may still have the fields of the release before.
  return named && !contains(words[0], "dev") ? std::optional(named->release) : std::nullopt;
}

}  // namespace

Input failed_input(const std::string& path, Diagnostic cause) {
  Input input;
  input.sources.push_back({path});
  input.findings.all().push_back(std::move(cause));
  input.readable = false;
  return input;
}

Input load(const Found& found) {
  if (found.failure) return failed_input(found.path, *found.failure);
  const std::string name = found.path == "-" ? std::string(kStandardInput) : found.path;
  try {
    return read_input(name, disk::read(found.path));
  } catch (const ReadFailure& failure) {
    return failed_input(name, failure.finding());
  }
}

void follow_links(Input& input, Severity if_missing) {
  for (Config& config : input.configs) {
    // A path inside a snapshot is of another machine, and is never opened.
    if (config.dialect != Dialect::arguments || config.is_snapshot) continue;
    follow_fsdp_config(input, config, if_missing);
    if (!config.command || !config.command->launch_config ||
        !config.command->launch_config->is_known())
      continue;
    if (const std::optional<std::string> path =
            locate(config.command->launch_config->text, input.sources[0].path)) {
      config.launch_file = link(input, *path);
    }
  }
}

void attach_fsdp_config(Input& input, const std::string& path) {
  const std::optional<LinkedFile> linked = read_linked(input, path);
  for (Config& config : input.configs) config.fsdp_file = linked;
}

std::optional<Sibling> sibling_release(const Found& found, const Config& config) {
  constexpr std::size_t kMostBytes = 1U << 18U;
  const Neighbours& beside = found.neighbours;
  if (!config.is_snapshot || found.path == "-" || !(beside.model_config || beside.model_card))
    return std::nullopt;
  const ReleaseSet candidates = detect_releases(config);
  if (candidates.first() == candidates.last()) return std::nullopt;
  for (const auto& [present, name, label] :
       {std::tuple{beside.model_config, "config.json", "\"transformers_version\""},
        {beside.model_card, "README.md", "\n- Transformers"}}) {
    const std::optional<std::string> text =
        present ? disk::read_start(disk::folder_of(found.path) + name, kMostBytes) : std::nullopt;
    const std::optional<Release> release = text ? release_after(*text, label) : std::nullopt;
    if (release && candidates.contains(*release)) return Sibling{*release, name};
  }
  return std::nullopt;
}

}  // namespace trainargs
