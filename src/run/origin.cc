#include "run/origin.h"

#include <algorithm>

#include "read/failure.h"
#include "value/json_text.h"
#include "value/text.h"

namespace trainargs {
namespace {

constexpr std::int64_t kMostDevices = 1'000'000;
constexpr std::string_view kTransformers = "transformers";
constexpr std::string_view kOutputEnding = "training_args.json";
constexpr std::string_view kOriginEnding = "training_args.origin.json";

Value stack_value(ReleaseSet releases, const Origin& origin) {
  if (releases.empty()) return {};
  List names;
  for (const Release release : releases) names.emplace_back(name_of(release));
  Mapping stack{{std::string(kTransformers), std::move(names)}};
  const std::vector<std::string>& versions = origin.library_versions;
  if (!versions.empty()) stack.push_back({origin.library, List(versions.begin(), versions.end())});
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

ReleaseSet parse_stack(const Value& document, std::string_view key, Origin& origin) {
  const Value* stack = document.find(key);
  if (!stack || stack->is_null()) return {};
  if (!stack->find(kTransformers)) refuse(*stack, concat("`", key, "` names no Transformers"));
  ReleaseSet releases;
  for (const Entry& library : *stack->mapping()) {
    if (!library.value.list() || !library.value.truthy())
      refuse(library.value, concat("`", key, ".", library.key, "` is no list of versions"));
    std::vector<std::string> versions;
    for (const Value& version : *library.value.list()) {
      versions.emplace_back(version.text());
      if (library.key != kTransformers) continue;
      const std::optional<NamedRelease> named = parse_release(version.text());
      if (!named) refuse(version, concat(brief(version), " is no release of Transformers"));
      releases = releases | ReleaseSet::of(named->release);
    }
    if (origin.class_name.starts_with(library.key + ".") && library.key != kTransformers) {
      origin.library = library.key;
      origin.library_versions = std::move(versions);
    }
  }
  return releases;
}

}  // namespace

std::string origin_path_for(std::string_view output) {
  if (!output.ends_with(kOutputEnding)) return {};
  return concat(output.substr(0, output.size() - kOutputEnding.size()), kOriginEnding);
}

bool is_origin_path(std::string_view path) { return path.ends_with(kOriginEnding); }

Value origin_document(const Origin& origin) {
  Mapping document{{"origin_version", kOriginVersion},
                   {"class", origin.class_name.empty() ? Value() : Value(origin.class_name)},
                   {"snapshot", origin.of_snapshot},
                   {"source", stack_value(origin.source, origin)},
                   {"target", stack_value(origin.target, origin)},
                   {"devices", origin.devices ? Value(*origin.devices) : Value()}};
  if (!origin.left_out.empty()) document.push_back({"left_out", origin.left_out});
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
  origin.source = parse_stack(document, "source", origin);
  origin.target = parse_stack(document, "target", origin);
  return origin;
}

}  // namespace trainargs
