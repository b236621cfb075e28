#include "model/runs/links.h"

#include <utility>

#include "base/failure.h"
#include "base/json_text.h"
#include "base/system/paths.h"
#include "base/text.h"
#include "model/launch/deepspeed_run.h"
#include "project/configs/block_limit.h"
#include "project/configs/dialect.h"
#include "project/configs/named_model.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

std::optional<LinkedFile> read_linked(FileSystem& files, Input& input, Link link,
                                      const std::string& path) {
  constexpr std::size_t kMostSources = 250;
  if (input.sources.size() > kMostSources) {
    input.findings.error(Rule::limit_exceeded, {}, {}, "the file names too many other files");
    return std::nullopt;
  }
  const Span whole{.source = static_cast<std::uint8_t>(input.sources.size())};
  std::optional<Document> document;
  try {
    document = read_document(path, files.read(path, Streams::read), input.sources, input.findings);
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
  Config config{.syntax = input.sources.back().syntax, .root = std::move(document->root)};
  return LinkedFile{link, dialect_of(config, path, Reach::named), config.syntax, whole.source,
                    std::move(config.root)};
}

/// Several commands of a script often name one file.
std::optional<LinkedFile> already_read(const Input& input, const std::string& path) {
  for (const Config& config : input.configs) {
    for (const LinkedFile& linked : config.links) {
      if (input.sources[linked.source].path == path) return linked;
    }
  }
  return std::nullopt;
}

/// False if there is no such file.
bool add_link(FileSystem& files, Input& input, Config& config, Link link, std::string_view name) {
  const std::optional<std::string> path = locate(files, name, input.sources[0].path);
  if (!path) return false;
  std::optional<LinkedFile> linked = already_read(input, *path);
  if (!linked) linked = read_linked(files, input, link, *path);
  if (linked) config.links.emplace_back(std::move(*linked)).link = link;
  return true;
}

void follow_fsdp_config(FileSystem& files, Input& input, Config& config, Severity if_missing) {
  const Value* name = config.root.find("fsdp_config");
  const bool is_path =
      name &&
      (name->unknown() || (name->string() && name->truthy() && !name->text().starts_with('{')));
  if (!is_path || config.linked(Link::fsdp_config)) return;
  const bool unknown = is_unknown(*name) || contains(name->text(), "$");
  if (unknown ? if_missing != Severity::error
              : add_link(files, input, config, Link::fsdp_config, name->text())) {
    return;
  }
  input.findings
      .add(if_missing, Rule::missing_config_file, "fsdp_config", name->span(),
           concat("the FSDP config ", brief(*name),
                  unknown ? " has a path that is only known when the job runs" : " was not found"))
      .with_help(if_missing == Severity::error ? "give the file with `--fsdp-config FILE`, or "
                                                 "leave it out with `--drop fsdp_config`"
                                               : "");
}

/// For a file that is not judged: whatever is wrong with it is not reported.
void add_link_in_silence(FileSystem& files, Input& input, Config& config, Link link,
                         std::string_view name) {
  const std::size_t known = input.sources.size();
  Diagnostics reported = std::exchange(input.findings, {});
  add_link(files, input, config, link, name);
  input.findings = std::move(reported);
  if (!config.linked(link)) input.sources.resize(known);
}

/// A name without an extension may be a framework's word for a config of its own, as "zero2" is.
void follow_deepspeed_config(FileSystem& files, Input& input, Config& config, bool is_judged) {
  const Value* name =
      config.dialect == Dialect::arguments ? config.root.find("deepspeed") : nullptr;
  const bool is_own = name && name->truthy();
  const std::optional<DeepSpeedLaunch> launch = is_own ? std::nullopt : DeepSpeedLaunch::of(config);
  if (!is_own) name = launch ? launch->setting("deepspeed_config_file") : nullptr;
  if (!name || is_unknown(*name) || contains(name->text(), "$") ||
      syntax_by_name(name->text()) != Syntax::json) {
    return;
  }
  const Link link = is_own ? Link::deepspeed_config : Link::launcher_deepspeed_config;
  if (!is_judged) return add_link_in_silence(files, input, config, link, name->text());
  if (add_link(files, input, config, link, name->text())) return;
  input.findings.note(Rule::missing_config_file, is_own ? "deepspeed" : "deepspeed_config_file",
                      name->span(),
                      concat("the DeepSpeed config ", brief(*name), " was not found"));
}

void follow_model_config(FileSystem& files, Input& input, Config& config) {
  const Value* folder = named_model(config);
  if (!folder || folder->text().empty() || is_unknown(*folder)) return;
  add_link_in_silence(
      files, input, config, Link::model_config,
      concat(folder->text(), folder->text().ends_with('/') ? "" : "/", "config.json"));
}

}  // namespace

std::optional<std::string> locate(FileSystem& files, std::string_view name, const std::string& from,
                                  FileStatus::Kind kind) {
  // A job runs from the project's root as often as from the file's own folder.
  constexpr int kFoldersUp = 4;
  if (name.starts_with("./")) name.remove_prefix(2);
  const std::string folder = folder_of(from);
  std::vector<std::string> places{std::string(name)};
  if (!os::is_absolute(name)) {
    places.insert(places.begin(), concat(folder, name));
    std::string above = folder;
    for (int step = 0; step < kFoldersUp && !files.status(above + ".git").exists(); ++step) {
      if (os::is_root(above)) break;
      const std::size_t slash =
          above.size() < 2 ? std::string::npos : above.rfind('/', above.size() - 2);
      above = above.empty() || above.ends_with("../") || above.ends_with("./")
                  ? concat(above, "../")
                  : above.substr(0, slash + 1);
      places.push_back(concat(above, name));
    }
  }
  for (std::string& place : places) {
    if (files.status(place).kind == kind) return std::move(place);
  }
  return std::nullopt;
}

void follow_links(FileSystem& files, Input& input, Severity if_missing) {
  const bool is_check = if_missing == Severity::note;
  for (Config& config : input.configs) {
    if (config.dialect == Dialect::accelerate)
      follow_deepspeed_config(files, input, config, is_check);
    if (config.dialect == Dialect::axolotl && is_check) follow_model_config(files, input, config);
    // A path inside a snapshot is of another machine, and is never opened.
    if (config.dialect != Dialect::arguments || config.is_snapshot) continue;
    // What a doc names is the reader's to make.
    if (input.sources[0].syntax == Syntax::markdown && if_missing != Severity::error) continue;
    follow_fsdp_config(files, input, config, if_missing);
    const std::optional<Word> launch =
        config.command ? config.command->launch_config : std::nullopt;
    if (launch && launch->is_known())
      add_link(files, input, config, Link::launch_config, launch->text);
    follow_deepspeed_config(files, input, config, is_check);
    if (is_check) follow_model_config(files, input, config);
  }
}

void attach_fsdp_config(FileSystem& files, Input& input, const std::string& path) {
  const std::optional<LinkedFile> linked = read_linked(files, input, Link::fsdp_config, path);
  for (Config& config : input.configs) {
    if (linked) config.links.push_back(*linked);
  }
}

}  // namespace trainargs
