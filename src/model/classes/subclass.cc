#include "model/classes/subclass.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "catalog/fields.h"

namespace trainargs {
namespace {

/// Not so a row that only says that the constructor assigns to the name.
bool sets_default(const ClassField& row) { return row.declared || row.computed == Computed::never; }

bool is_own(const ClassField& row) { return row.declared && !find_field(row.name); }

/// Those of the versions that have the most rows which pass the test.
template <typename Test>
ReleaseSet with_most(const ClassInfo& layer, ReleaseSet versions, Test counts_row) {
  std::array<int, 2 * ReleaseSet::kWord> counts{};
  for (const ClassField& row : layer.fields) {
    if ((row.versions & versions).empty() || !counts_row(row)) continue;
    for (const Release version : row.versions& versions) ++counts.at(version.index);
  }
  const int most = *std::ranges::max_element(counts);
  ReleaseSet best;
  for (const Release version : versions) {
    if (counts.at(version.index) == most) best = best | ReleaseSet::of(version);
  }
  return best;
}

/// The versions of which the snapshot has every field, and among those the ones with the most.
ReleaseSet fitting_versions(const ClassInfo& layer, std::span<const std::string_view> own) {
  ReleaseSet complete = layer.versions;
  for (const ClassField& row : layer.fields) {
    if (is_own(row) && !std::ranges::binary_search(own, row.name))
      complete = complete - row.versions;
  }
  return with_most(layer, complete, is_own);
}

}  // namespace

Subclass::Subclass(const ClassInfo& known) : layers_{&known} {
  if (const ClassInfo* base = base_of(known)) layers_.push_back(base);
}

Subclass::Subclass(const ClassInfo& known, const Stack& stack) : Subclass(known) {
  for (const ClassInfo* layer : layers_)
    stack_.set(layer->library, stack.possible(layer->library) & layer->versions);
}

Subclass::Subclass(const ClassInfo& known, const Mapping& attributes) : Subclass(known) {
  std::vector<std::string_view> own;
  for (const Entry& entry : attributes) {
    if (!entry.key.field()) own.push_back(entry.key);
  }
  std::ranges::sort(own);
  for (const ClassInfo* layer : layers_) stack_.set(layer->library, fitting_versions(*layer, own));
  // A field of another version means a development build, whose defaults may be those of either.
  const auto is_of_another_version = [&](std::string_view name) {
    return !declares(name) && std::ranges::any_of(layers_, [&](const ClassInfo* layer) {
      return !versions_declaring(*layer, name).empty();
    });
  };
  if (!fits() || std::ranges::any_of(own, is_of_another_version)) stack_ = {};
}

bool Subclass::fits() const {
  return std::ranges::all_of(layers_,
                             [&](const ClassInfo* layer) { return stack_.has(layer->library); });
}

bool Subclass::includes_newest() const {
  return std::ranges::any_of(layers_, [&](const ClassInfo* layer) {
    return versions(*layer).contains(newest(layer->library));
  });
}

std::string Subclass::describe() const {
  std::vector<std::string> parts;
  for (const ClassInfo* layer : layers_) {
    parts.push_back(concat(trainargs::info(layer->library).module, " ",
                           trainargs::describe(layer->library, versions(*layer))));
  }
  return join(parts, ", on ");
}

Subclass Subclass::narrowed(const Stack& others) const {
  Subclass narrow = *this;
  for (const ClassInfo* layer : layers_) {
    const ReleaseSet both = versions(*layer) & others.possible(layer->library);
    if (!both.empty()) narrow.stack_.set(layer->library, both);
  }
  return narrow;
}

Subclass Subclass::likeliest(const Mapping& attributes) const {
  const auto is_at_default = [&](const ClassField& row) {
    // A null that the constructor fills in may have become anything.
    if (is_own(row) && row.computed == Computed::filled && row.default_json == "null") return true;
    const Entry* stored = find_entry(attributes, row.name);
    return is_own(row) && stored && !row.default_json.empty() &&
           parse_constant(row.default_json) == stored->value;
  };
  Subclass narrow = *this;
  for (const ClassInfo* layer : layers_)
    narrow.stack_.set(layer->library, with_most(*layer, versions(*layer), is_at_default));
  return narrow;
}

Subclass Subclass::onward() const {
  Subclass wide = *this;
  for (const ClassInfo* layer : layers_) {
    ReleaseSet later = layer->versions;
    while (!later.empty() && !versions(*layer).contains(later.first())) ++later;
    wide.stack_.set(layer->library, later);
  }
  return wide;
}

std::vector<const ClassField*> Subclass::rows(std::string_view name) const {
  std::vector<const ClassField*> found;
  for (const ClassInfo* layer : layers_) {
    for (const ClassField& row : rows_of(*layer, name)) {
      if (!(row.versions & versions(*layer)).empty()) found.push_back(&row);
    }
  }
  return found;
}

bool Subclass::declares(std::string_view name) const {
  return std::ranges::any_of(layers_, [&](const ClassInfo* layer) {
    return !(versions_declaring(*layer, name) & versions(*layer)).empty();
  });
}

bool Subclass::has_had(std::string_view name) const {
  const ClassInfo& layer = layer_with(name);
  const ReleaseSet having = versions_declaring(layer, name);
  return !having.empty() && having.first() <= versions(layer).last();
}

const ClassInfo& Subclass::layer_with(std::string_view name) const {
  return versions_declaring(*layers_.back(), name).empty() ? info() : *layers_.back();
}

bool Subclass::may_set_default(std::string_view name) const {
  return std::ranges::any_of(layers_, [&](const ClassInfo* layer) {
    return std::ranges::any_of(rows_of(*layer, name), sets_default);
  });
}

const ClassField* Subclass::default_row(std::string_view name) const {
  for (const ClassInfo* layer : layers_) {
    if (versions(*layer).empty()) continue;
    const ClassField* row = row_of(*layer, name, versions(*layer).last());
    if (row && sets_default(*row)) return row;
  }
  return nullptr;
}

Mapping Subclass::defaults() const {
  Mapping found;
  for (const ClassInfo* layer : layers_) {
    for (const ClassField& row : layer->fields) {
      if (!row.default_json.empty() && default_row(row.name) == &row &&
          (find_field(row.name) || declares(row.name))) {
        found.push_back({std::string(row.name), parse_constant(row.default_json)});
      }
    }
  }
  return found;
}

bool Subclass::is_default(std::string_view name, const Value& value, bool inherited) const {
  for (const ClassInfo* layer : layers_) {
    ReleaseSet undecided = versions(*layer);
    for (const ClassField& row : rows_of(*layer, name)) {
      if (!sets_default(row) || (row.versions & undecided).empty()) continue;
      if (row.default_json.empty() || parse_constant(row.default_json) != value) return false;
      undecided = undecided - row.versions;
    }
    if (undecided.empty()) return fits();
  }
  return inherited;
}

}  // namespace trainargs
