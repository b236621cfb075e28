#include "project/settings.h"

#include <algorithm>

#include "base/system/paths.h"
#include "base/text.h"
#include "fs/folders.h"
#include "project/usage.h"
#include "project/walk.h"

namespace trainargs {
namespace {

constexpr std::array<std::string_view, 7> kKeys{"target", "extra-fields", "select",  "ignore",
                                                "error",  "exclude",      "baseline"};

std::vector<std::string> names_in(const Value& value) {
  std::vector<std::string> names;
  for (const Value& item : value.list() ? *value.list() : List{value}) {
    if (!item.string() && !item.is_null())
      throw UsageError(concat("a list of names is wanted, and this holds ", kind_name(item)));
    if (item.string()) names.push_back(*item.string());
  }
  return names;
}

std::vector<Rule> rules_in(const Value& value) {
  std::vector<Rule> rules;
  for (const std::string& name : names_in(value)) rules.push_back(rule_argument(name));
  return rules;
}

void take(Project& project, const Entry& entry, const Sources& sources,
          std::vector<std::string>& warnings) {
  if (entry.key == "target") {
    // As a number, 4.50 would be 4.5.
    const std::string_view text =
        entry.value.string() ? entry.value.text() : text_at(sources, entry.value.span());
    project.target = stack_argument(text, warnings);
  } else if (entry.key == "extra-fields") {
    project.options.extra_fields = names_in(entry.value);
    std::ranges::sort(project.options.extra_fields);
  } else if (entry.key == "select") {
    project.rules.selected = rules_in(entry.value);
  } else if (entry.key == "ignore") {
    project.rules.ignored = rules_in(entry.value);
  } else if (entry.key == "error") {
    project.rules.errors = rules_in(entry.value);
  } else if (entry.key == "baseline") {
    if (!entry.value.string()) throw UsageError("`baseline` takes the name of a file");
    project.baseline = project.folder + *entry.value.string();
  } else if (entry.key == "exclude") {
    project.excludes = names_in(entry.value);
  } else {
    throw UsageError(concat("unknown setting `", entry.key, "`: there are ", join(kKeys, ", ")));
  }
}

Project read_project(const std::string& path, std::string_view bytes,
                     std::vector<std::string>& warnings) {
  Project project{folder_of(path), {}, {}, {}};
  Sources sources;
  Diagnostics findings;
  const auto fail = [&](const Span& span, std::string_view cause) {
    throw UsageError(concat(
        path, ":", std::to_string(Locator(sources[0].text).locate(span.begin).line), ": ", cause));
  };
  const std::optional<Document> document =
      trim(bytes).empty() ? Document() : read_document(path, bytes, sources, findings);
  if (!document) fail(findings.all().back().span, findings.all().back().message);
  if (document->root.is_null()) return project;
  if (!document->root.mapping()) fail({}, "the settings must be a mapping");
  for (const Entry& entry : *document->root.mapping()) {
    try {
      take(project, entry, sources, warnings);
    } catch (const UsageError& error) {
      fail(entry.key_span, error.what());
    }
  }
  return project;
}

}  // namespace

// The disk is asked outside the lock, which the threads would else spend their time waiting for.
std::shared_ptr<const Project> Projects::nearest(const std::string& folder) {
  constexpr std::size_t kMostBytes = 1U << 18U;
  if (const auto* project = known(by_real_folder_, folder)) return *project;
  const std::string path = folder + ".trainargs.yaml";
  const std::optional<std::string> bytes = files_.read_start(path, kMostBytes);
  const bool is_root = folder.size() <= std::max<std::size_t>(os::root_length(folder), 1);
  std::shared_ptr<const Project> project;
  if (!bytes) project = is_root ? std::make_shared<Project>() : nearest(parent_folder(folder));
  const std::lock_guard lock(mutex_);
  if (bytes && !by_real_folder_.contains(folder))
    project = std::make_shared<Project>(read_project(path, *bytes, warnings_));
  return by_real_folder_.try_emplace(folder, project).first->second;
}

const std::string& Projects::real_folder_of(const std::string& folder) {
  if (const std::string* real = known(real_folders_, folder)) return *real;
  const std::string parent = parent_folder(folder);
  std::string real = files_.is_own_name(folder)
                         ? real_folder_of(parent) + folder.substr(parent.size())
                         : files_.real_path(folder);
  if (!real.ends_with('/')) real += '/';
  const std::lock_guard lock(mutex_);
  return real_folders_.try_emplace(folder, std::move(real)).first->second;
}

const Project& Projects::of(const std::string& path) {
  return *nearest(real_folder_of(folder_of(path)));
}

bool Projects::excludes(const std::string& path) {
  const std::string& folder = real_folder_of(folder_of(path));
  const Project& project = *nearest(folder);
  return !project.excludes.empty() &&
         is_excluded(concat(folder.substr(project.folder.size()), last_part(path, '/')),
                     project.excludes);
}

}  // namespace trainargs
