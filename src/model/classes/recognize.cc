#include "model/classes/recognize.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "catalog/fields.h"

namespace trainargs {
namespace {

using Keys = std::vector<std::string_view>;

Keys own_keys(const Config& config) {
  Keys keys;
  for (const Entry& entry : config.entries()) {
    if (!entry.key.field()) keys.push_back(entry.key);
  }
  return keys;
}

bool has_mark(const Config& config, const LibraryInfo& library) {
  return std::ranges::any_of(library.marks, [&](std::string_view mark) {
    const std::string_view key = mark.substr(0, mark.find('='));
    const Value* value = config.root.find(key);
    return value && (key == mark || value->text() == last_part(mark, '='));
  });
}

/// Those of "swift/cli/sft.py", "llamafactory-cli train" or "trl dpo".
Keys script_words(const Config& config) {
  return config.command ? split(config.command->script, "/.- ") : Keys();
}

/// DPOConfig for "trl dpo".
const ClassInfo* class_of_task(const Keys& script, Library library) {
  for (const std::string_view name : info(library).recipe_classes) {
    const std::string task = lower(name.substr(0, name.rfind("Config")));
    if (among(script, task)) return find_class(library, name);
  }
  return nullptr;
}

std::size_t count_declared(const Keys& keys, const ClassInfo& known, ReleaseSet versions) {
  return static_cast<std::size_t>(std::ranges::count_if(keys, [&](std::string_view key) {
    return !(versions_declaring(known, key) & versions).empty();
  }));
}

/// The class that has had most of the keys by the last of the versions. Of several, that which has
/// most of them in any version, and then that which still takes most.
const ClassInfo* likeliest_class(const Keys& keys, Library library, ReleaseSet versions) {
  const ClassInfo* best = nullptr;
  std::array<std::size_t, 3> most{};
  for (const std::string_view name : info(library).recipe_classes) {
    const ClassInfo& known = *find_class(library, name);
    std::array<std::size_t, 3> score{};
    auto& [by_then, ever, still] = score;
    for (const std::string_view key : keys) {
      const ReleaseSet declaring = versions_declaring(known, key) & known.versions;
      if (declaring.empty()) continue;
      ++ever;
      if (declaring.first() <= versions.last()) ++by_then;
      if (declaring.contains(versions.last())) ++still;
    }
    if (best && score <= most) continue;
    best = &known;
    most = score;
  }
  return best;
}

std::optional<Recognized> recipe_of(Library library, const Config& config, const Keys& keys,
                                    const Stack& stack) {
  const LibraryInfo& about = info(library);
  const bool is_marked = has_mark(config, about);
  const Keys script = script_words(config);
  const bool is_its_script = among(script, about.module);
  if (!is_marked && !is_its_script && !stack.names(library)) return std::nullopt;
  const ClassInfo* named = is_its_script ? class_of_task(script, library) : nullptr;
  const ClassInfo& known =
      named ? *named : *likeliest_class(keys, library, stack.possible(library));
  const auto taken =
      static_cast<std::size_t>(std::ranges::count_if(keys, [&](std::string_view key) {
        return !(versions_declaring(known, key) | versions_with(about.recipe_keys, key)).empty();
      }));
  if (about.is_framework) {
    // A slip or a key of a newer version must not hide whose recipe this is.
    if (taken * 3 <= keys.size()) return std::nullopt;
    return Recognized{{known, stack}, true};
  }
  if (count_declared(keys, known, known.versions) == 0) return std::nullopt;
  const bool has_only_its_keys = taken == keys.size();
  // Names such as `max_seq_length` are common in scripts that have nothing to do with the library.
  if (!is_marked && !is_its_script && (config.command || !has_only_its_keys)) return std::nullopt;
  return Recognized{{known, stack},
                    has_only_its_keys && (is_its_script || (is_marked && stack.names(library)))};
}

}  // namespace

std::optional<Recognized> recognize(const Config& config, const Stack& stack) {
  if (config.dialect != Dialect::arguments) return std::nullopt;
  if (!config.class_name.empty()) {
    const ClassInfo* known = find_class(config.class_name);
    return known ? std::optional(Recognized{{*known, stack}, true}) : std::nullopt;
  }
  const Keys keys = own_keys(config);
  if (keys.empty()) return std::nullopt;
  // A framework's recipes have TRL's keys too, so the frameworks come first.
  for (const bool frameworks : {true, false}) {
    for (const Library library : kAllLibraries) {
      if (info(library).is_framework != frameworks || info(library).recipe_classes.empty())
        continue;
      if (std::optional<Recognized> found = recipe_of(library, config, keys, stack)) return found;
    }
  }
  const ClassInfo* likely = find_class(config.likely_class);
  return likely ? std::optional(Recognized{{*likely, stack}, false}) : std::nullopt;
}

const ClassInfo* class_of_dump(const Config& dump) {
  const Keys keys = own_keys(dump);
  const ClassInfo* found = nullptr;
  for (const LibraryInfo& library : kLibraries) {
    for (const std::string_view name : library.is_framework ? Names() : library.recipe_classes) {
      const ClassInfo& known = *std::ranges::find(library.classes, name, &ClassInfo::name);
      const Subclass fitted(known, dump.entries());
      const bool has_just_these = std::ranges::all_of(keys, [&](std::string_view key) {
        return fitted.declares(key) || key.starts_with('_') || among(kMachineState, key) ||
               among(kDumpMachineState, key);
      });
      if (!fitted.fits() || !has_just_these) continue;
      if (found) return nullptr;
      found = &known;
    }
  }
  return found;
}

bool is_taken_over(const Subclass& subclass, const Entry& entry, Release release) {
  const std::optional<Field> field = entry.key.field();
  if (!field) return false;
  const ClassInfo& known = subclass.info();
  if (!has(release, *field) && info(known.library).is_framework &&
      !(versions_with(info(known.library).recipe_keys, entry.key) & subclass.versions(known))
           .empty()) {
    return true;
  }
  const Types type = type_of(entry.value);
  return std::ranges::any_of(subclass.rows(entry.key), [&](const ClassField* row) {
    if (row->computed == Computed::rewritten && info(known.library).is_framework) return true;
    const bool only_it_takes_the_type =
        (row->types & type) != 0 && (era_of(*field, release).types & type) == 0;
    return row->declared &&
           (!has(release, *field) || !has(kLatest, *field) || only_it_takes_the_type);
  });
}

}  // namespace trainargs
