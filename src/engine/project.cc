#include "engine/project.h"

#include <algorithm>

#include "engine/usage.h"
#include "engine/walk.h"
#include "system/paths.h"
#include "value/text.h"

namespace trainargs {
namespace {

constexpr std::array<std::string_view, 6> kKeys{"target", "extra-fields", "select",
                                                "ignore", "error",        "exclude"};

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

std::shared_ptr<const Project> Projects::nearest(const std::string& real_folder) {
  constexpr std::size_t kMostBytes = 1U << 18U;
  if (const auto known = by_real_folder_.find(real_folder); known != by_real_folder_.end())
    return known->second;
  const std::string path = real_folder + ".trainargs.yaml";
  std::shared_ptr<const Project> project;
  if (const std::optional<std::string> bytes = files_.read_start(path, kMostBytes)) {
    project = std::make_shared<Project>(read_project(path, *bytes, warnings_));
  } else if (real_folder.size() <= std::max<std::size_t>(os::root_length(real_folder), 1)) {
    project = std::make_shared<Project>();
  } else {
    project = nearest(folder_of(real_folder.substr(0, real_folder.size() - 1)));
  }
  return by_real_folder_[real_folder] = project;
}

const Projects::Place& Projects::place_of(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const std::string folder = folder_of(path);
  if (const auto known = by_given_folder_.find(folder); known != by_given_folder_.end())
    return known->second;
  std::string real = files_.real_path(folder);
  if (!real.ends_with('/')) real += '/';
  return by_given_folder_[folder] = {nearest(real), real};
}

const Project& Projects::of(const std::string& path) { return *place_of(path).project; }

bool Projects::excludes(const std::string& path) {
  const Place& place = place_of(path);
  return !place.project->excludes.empty() &&
         is_excluded(
             concat(place.real_folder.substr(place.project->folder.size()), last_part(path, '/')),
             place.project->excludes);
}

}  // namespace trainargs
