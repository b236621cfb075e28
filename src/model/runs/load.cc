#include "model/runs/load.h"

#include <new>

#include "base/failure.h"
#include "base/text.h"
#include "model/restore.h"
#include "model/runs/links.h"
#include "model/runs/origin_file.h"
#include "project/configs/detect.h"
#include "project/configs/python_input.h"
#include "project/index/index.h"
#include "syntax/encoding.h"
#include "syntax/python/limits.h"

namespace trainargs {
namespace {

std::string label_of(const Found& found) {
  return found.path == "-" ? std::string(kStandardInput) : found.path;
}

Input failed_input(const Found& found, Diagnostic cause) {
  Input input;
  input.sources.push_back({label_of(found)});
  input.findings.all().push_back(std::move(cause));
  input.readable = false;
  return input;
}

std::optional<std::string> sourced_text(FileSystem& files, std::string_view name,
                                        const std::string& script) {
  // In "$(dirname "$0")/common.sh", the unknown part is as a rule the script's folder or one above.
  if (name.starts_with(std::string{kUnknownPart, '/'})) name.remove_prefix(2);
  if (name.find(kUnknownPart) != std::string_view::npos || name.starts_with('/'))
    return std::nullopt;
  const std::optional<std::string> path = locate(files, name, script);
  std::optional<std::string> bytes =
      path ? files.read_start(*path, limits::kScriptBytes) : std::nullopt;
  if (!bytes || bytes->size() == limits::kScriptBytes) return std::nullopt;
  Source source;
  try {
    decode_text(*bytes, source, 0);
  } catch (const ReadFailure&) {
    return std::nullopt;  // its variables stay unknown
  }
  return std::move(source.text);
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

/// A config.json or a model card may be of another run, so it only chooses among the releases that
/// fit the snapshot.
void ask_siblings(FileSystem& files, const Found& found, Config& snapshot) {
  constexpr std::size_t kMostBytes = 1U << 18U;
  const Neighbours& beside = found.neighbours;
  if (!beside.model_config && !beside.model_card) return;
  const ReleaseSet candidates = detect_releases(snapshot);
  snapshot.attested = {candidates, "fields"};
  if (candidates.first() == candidates.last()) return;
  for (const auto& [present, name, label] :
       {std::tuple{beside.model_config, "config.json", "\"transformers_version\""},
        {beside.model_card, "README.md", "\n- Transformers"}}) {
    const std::optional<std::string> text =
        present ? files.read_start(folder_of(found.path) + name, kMostBytes) : std::nullopt;
    const std::optional<Release> release = text ? release_after(*text, label) : std::nullopt;
    if (!release || !candidates.contains(*release)) continue;
    snapshot.attested = {ReleaseSet::of(*release), concat("fields and ", name)};
    return;
  }
}

}  // namespace

Input load(FileSystem& files, const Found& found, std::string_view bytes) {
  if (syntax_by_name(found.path) == Syntax::python) {
    const std::shared_ptr<Index> borrowed(std::shared_ptr<Index>(), found.modules);
    return read_python(found.path, bytes, found.reach,
                       found.modules ? borrowed : std::make_shared<Index>(files));
  }
  Input input = read_input(label_of(found), bytes, found.reach, [&](std::string_view name) {
    return sourced_text(files, name, found.path);
  });
  // A doc may show the past, and leave out what does not matter to it.
  for (Config& config : input.configs) {
    if (input.sources[0].syntax != Syntax::markdown ||
        (found.is_of_whole_project && config.command))
      continue;
    config.chain.set(RunLink::settings, Evidence{});
    config.is_partial = true;
  }
  if (input.configs.size() != 1 || found.path == "-") return input;
  Config& config = input.configs[0];
  if (config.syntax == Syntax::json) {
    if (std::optional<Origin> origin = read_origin_of(files, found.path, input.findings))
      adopt_origin(config, std::move(*origin));
  }
  if (config.is_snapshot && !config.attested) ask_siblings(files, found, config);
  return input;
}

Input load(FileSystem& files, const Found& found) {
  if (found.failure) return failed_input(found, *found.failure);
  try {
    if (found.bytes) return load(files, found, *found.bytes);
    if (const std::size_t limit = byte_limit(found.path); limit > limits::kFileBytes) {
      if (const auto bytes = files.read_start(found.path, limit + 1))
        return load(files, found, *bytes);
    }
    return load(files, found,
                files.read(found.path, found.is_argument ? Streams::read : Streams::refuse));
  } catch (const ReadFailure& failure) {
    return failed_input(found, failure.finding());
  } catch (const std::bad_alloc&) {
    return failed_input(found, {.rule = Rule::limit_exceeded,
                                .message = "there is not enough memory to read this file",
                                .help = std::string(kMemoryAdvice)});
  }
}

Input load_run(FileSystem& files, const Found& found) {
  Input input = load(files, found);
  std::erase_if(input.configs,
                [](const Config& config) { return config.dialect == Dialect::code; });
  for (Config& config : input.configs) restore_snapshot(config);
  return input;
}

}  // namespace trainargs
