// pyproject.toml and the lock files. No other file includes toml++, which is compiled in here.
#include <algorithm>

#include "base/text.h"
#include "syntax/requirements/requirement.h"

// toml++ asserts things of malformed input just before it reports them. With NDEBUG the compiler
// would be told to assume them.
#undef NDEBUG
#undef TOML_HEADER_ONLY
#undef TOML_SHARED_LIB
#define TOML_ASSERT(condition) static_cast<void>(0)
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

namespace trainargs {
namespace {

using View = toml::node_view<const toml::node>;

class TomlFile {
 public:
  /// A file that does not parse is empty.
  explicit TomlFile(std::string_view text) : text_(text) {
    // toml++ recurses for each part of a dotted key, without a limit.
    constexpr std::ptrdiff_t kMostDots = 500;
    for (std::size_t at = 0; at < text.size();) {
      const std::string_view line = text.substr(at, text.find('\n', at) - at);
      if (std::ranges::count(line, '.') > kMostDots) return;
      lines_.push_back(line);
      at += line.size() + 1;
    }
    // Its test for white space is undefined for some other characters, and requirements are ASCII.
    std::string ascii(text);
    std::ranges::replace_if(
        ascii, [](char c) { return static_cast<unsigned char>(c) > '\x7F'; }, '_');
    try {
      root_ = toml::parse(ascii);
    } catch (const toml::parse_error&) {
      root_.clear();
    }
  }

  [[nodiscard]] View at(std::string_view dotted) const { return root_.at_path(dotted); }

  /// A string's own text where it can be found on its line, and else the line.
  [[nodiscard]] Span span(View node) const {
    constexpr std::size_t kLongestLine = 4000;
    const std::size_t number = node ? node.node()->source().begin.line : 0;
    if (number == 0 || number > lines_.size()) return {};
    const std::string_view line = trim(lines_[number - 1].substr(0, kLongestLine));
    const std::string_view content = node.value_or(std::string_view());
    const std::size_t at = content.empty() ? std::string_view::npos : line.find(content);
    return span_within(text_,
                       at == std::string_view::npos ? line : line.substr(at, content.size()));
  }

 private:
  std::string_view text_;
  std::vector<std::string_view> lines_;
  toml::table root_;
};

/// The items of an array, or else the one value.
std::vector<View> items_of(View node) {
  std::vector<View> items;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) items.emplace_back(item);
  } else if (node) {
    items.push_back(node);
  }
  return items;
}

std::vector<std::pair<std::string_view, View>> members_of(View node) {
  constexpr std::size_t kLongestName = 100;
  std::vector<std::pair<std::string_view, View>> members;
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table)
      members.emplace_back(key.str().substr(0, kLongestName), View(value));
  }
  return members;
}

std::string_view text_of(View node) { return node.value_or(std::string_view()); }

void read_list(const TomlFile& file, View list, std::string_view group, Dependencies& found) {
  for (const View item : items_of(list)) {
    if (std::optional<Dependency> dependency = parse_requirement(text_of(item), file.span(item))) {
      dependency->group = group;
      found.all.push_back(std::move(*dependency));
    }
  }
}

/// `name = "^1.2"`, `name = {version = "^1.2", python = "<3.9"}`, or a list of such tables.
void read_poetry_table(const TomlFile& file, View table, std::string_view group,
                       Dependencies& found) {
  for (const auto& [name, alternatives] : members_of(table)) {
    for (const View item : items_of(alternatives)) {
      const View version = item.is_table() ? item["version"] : item;
      found.all.push_back(
          {normalized_package(name),
           version.is_string() ? parse_specifier(text_of(version), Notation::poetry) : std::nullopt,
           file.span(version ? version : item),
           std::string(item["optional"].value_or(false) ? "optional" : group),
           alternatives.is_array() || item["markers"] || item["python"] || item["platform"],
           is_fork_at(text_of(item["git"]))});
    }
  }
}

/// What uv is told to install in place of a requirement takes that requirement's place.
void apply_uv_settings(const TomlFile& file, Dependencies& found) {
  Dependencies instead;
  read_list(file, file.at("tool.uv.override-dependencies"), {}, instead);
  for (const auto& [name, source] : members_of(file.at("tool.uv.sources"))) {
    if (!source["git"] && !source["path"] && !source["url"]) continue;
    instead.all.push_back({normalized_package(name), std::nullopt, file.span(source)});
    instead.all.back().is_fork = is_fork_at(text_of(source["git"]));
  }
  NameSet replaced;
  for (const Dependency& dependency : instead.all) {
    if (!dependency.versions) replaced.insert(dependency.package);
  }
  std::erase_if(found.all, [&](const Dependency& one) { return replaced.contains(one.package); });
  for (Dependency& dependency : instead.all) {
    // pip knows nothing of an override, so the requirement itself stays possible.
    if (dependency.versions) dependency.group = "override";
    found.all.push_back(std::move(dependency));
  }
}

}  // namespace

Dependencies read_pyproject(std::string_view text) {
  const TomlFile file(text);
  Dependencies found;
  read_list(file, file.at("project.dependencies"), {}, found);
  read_list(file, file.at("tool.uv.constraint-dependencies"), {}, found);
  for (const std::string_view groups : {"project.optional-dependencies", "dependency-groups"}) {
    for (const auto& [group, list] : members_of(file.at(groups)))
      read_list(file, list, group, found);
  }
  read_poetry_table(file, file.at("tool.poetry.dependencies"), {}, found);
  read_poetry_table(file, file.at("tool.poetry.dev-dependencies"), "dev", found);
  for (const auto& [group, table] : members_of(file.at("tool.poetry.group")))
    read_poetry_table(file, table["dependencies"], group, found);
  for (const View path : items_of(file.at("tool.setuptools.dynamic.dependencies.file")))
    found.includes.emplace_back(text_of(path));
  apply_uv_settings(file, found);
  return found;
}

Dependencies read_lock_file(std::string_view text) {
  const TomlFile file(text);
  Dependencies found;
  for (const View package : items_of(file.at("package"))) {
    // A package is listed once for each version that some platform gets.
    found.all.push_back({normalized_package(text_of(package["name"])),
                         parse_specifier(concat("==", text_of(package["version"])), Notation::pip),
                         file.span(package["version"]),
                         {},
                         true});
  }
  return found;
}

}  // namespace trainargs
