#include "project/configs/origin.h"

#include <algorithm>

#include "base/failure.h"
#include "base/json_text.h"
#include "base/text.h"

namespace trainargs {
namespace {

constexpr std::int64_t kMostDevices = 1'000'000;
constexpr std::string_view kTransformers = "transformers";
constexpr std::string_view kOutputEnding = "training_args.json";
constexpr std::string_view kOriginEnding = "training_args.origin.json";

Value stack_value(ReleaseSet releases, const Stack& libraries) {
  if (releases.empty()) return {};
  List names;
  for (const Release release : releases) names.emplace_back(name_of(release));
  Mapping stack{{std::string(kTransformers), std::move(names)}};
  for (Entry& library : library_versions(libraries)) stack.push_back(std::move(library));
  return stack;
}

[[noreturn]] void refuse(const Value& where, std::string cause) {
  throw ReadFailure(Rule::invalid_origin, std::move(cause), {}, where.span());
}

/// Null and a missing key are alike; any other value must pass `is_right`.
template <typename Test>
const Value* member(const Value& document, std::string_view key, Test is_right) {
  const Value* value = document.find(key);
  if (!value || value->is_null()) return nullptr;
  if (!(value->*is_right)()) refuse(*value, concat("`", key, "` cannot be ", kind_name(*value)));
  return value;
}

ReleaseSet versions_named(Library library, std::string_view version) {
  // As we write it. Not parsing that saves a tenth of the instructions of `check` on such files.
  if (library == Library::transformers) {
    for (std::size_t index = kReleaseCount; index-- > 0;) {
      const Release release{static_cast<std::uint8_t>(index)};
      if (name_of(release) == version) return ReleaseSet::of(release);
    }
  }
  return parse_stack(concat(info(library).package, "=", version)).stack[library];
}

/// Returns the releases of Transformers. A library that we do not know is passed over.
ReleaseSet read_stack(const Value& document, std::string_view key, Stack& libraries) {
  const Value* stack = document.find(key);
  if (!stack || stack->is_null()) return {};
  if (!stack->find(kTransformers)) refuse(*stack, concat("`", key, "` names no Transformers"));
  ReleaseSet releases;
  for (const Entry& library : *stack->mapping()) {
    if (!library.value.list() || !library.value.truthy())
      refuse(library.value, concat("`", key, ".", library.key, "` is no list of versions"));
    const std::optional<Library> known = find_library(library.key);
    if (!known) continue;
    for (const Value& version : *library.value.list()) {
      const ReleaseSet named = versions_named(*known, version.text());
      if (named.empty())
        refuse(version, concat(brief(version), " is no release of ", info(*known).title));
      if (known == Library::transformers) {
        releases = releases | named;
      } else {
        libraries.set(*known, libraries[*known] | named);
      }
    }
  }
  return releases;
}

}  // namespace

Mapping library_versions(const Stack& libraries) {
  Mapping stack;
  for (const Library library : kAllLibraries) {
    List versions;
    for (const Release version : libraries[library]) {
      const LibraryVersion& known = info(library, version);
      versions.emplace_back(known.first);
      if (known.last != known.first) versions.emplace_back(known.last);
    }
    if (!versions.empty())
      stack.push_back({std::string(info(library).package), std::move(versions)});
  }
  return stack;
}

std::string origin_path_for(std::string_view output) {
  if (!output.ends_with(kOutputEnding)) return {};
  return concat(output.substr(0, output.size() - kOutputEnding.size()), kOriginEnding);
}

bool is_origin_path(std::string_view path) { return path.ends_with(kOriginEnding); }

Value origin_document(const Origin& origin) {
  Mapping document{{"origin_version", kOriginVersion},
                   {"class", origin.class_name.empty() ? Value() : Value(origin.class_name)},
                   {"snapshot", origin.of_snapshot},
                   {"source", stack_value(origin.source, origin.source_libraries)},
                   {"target", stack_value(origin.target, origin.target_libraries)},
                   {"devices", origin.devices ? Value(*origin.devices) : Value()}};
  if (!origin.left_out.empty()) document.push_back({"left_out", origin.left_out});
  if (!origin.attached.empty()) document.push_back({"attached", origin.attached});
  return document;
}

Origin parse_origin(const Value& document) {
  const Value* version = document.find("origin_version");
  if (!version) refuse(document, "it has no `origin_version`");
  if (*version != Value(kOriginVersion)) {
    refuse(*version, concat("its version is ", brief(*version), ", which a newer trainargs reads"));
  }
  Origin origin;
  if (const Value* name = member(document, "class", &Value::string))
    origin.class_name = name->text();
  if (const Value* kind = member(document, "snapshot", &Value::boolean))
    origin.of_snapshot = kind->truthy();
  if (const Value* devices = member(document, "devices", &Value::integer))
    origin.devices = std::clamp<std::int64_t>(*devices->integer(), 1, kMostDevices);
  if (const Value* rest = document.find("left_out"); rest && rest->mapping())
    origin.left_out = *rest->mapping();
  if (const Value* attached = document.find("attached"); attached && !attached->is_null()) {
    if (!attached->mapping())
      refuse(*attached, concat("`attached` cannot be ", kind_name(*attached)));
    for (const Entry& entry : *attached->mapping())
      origin.attached.push_back({entry.key, Value(entry.value).at({})});
  }
  origin.source = read_stack(document, "source", origin.source_libraries);
  origin.target = read_stack(document, "target", origin.target_libraries);
  return origin;
}

}  // namespace trainargs
