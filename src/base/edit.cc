#include "base/edit.h"

#include <utility>

namespace trainargs {
namespace {

std::vector<Place> places_of(const Entry& entry) {
  std::vector<Place> places{{entry.key_span, entry.value.span()}};
  places.insert(places.end(), entry.shadowed.begin(), entry.shadowed.end());
  return places;
}

}  // namespace

Edit rename_key(const Entry& entry, std::string_view name) {
  return {Edit::Kind::rename, places_of(entry), name};
}

Edit respell_key(const Span& key, std::string_view spelling) {
  return {Edit::Kind::respell, {Place{key, {}}}, spelling};
}

Edit replace_value(const Value& value, Value replacement) {
  return {Edit::Kind::replace, {Place{{}, value.span()}}, std::move(replacement)};
}

Edit remove_entry(const Entry& entry) { return {Edit::Kind::remove, places_of(entry)}; }

Edit strip_value(const Entry& flag) { return {Edit::Kind::strip, {places_of(flag).front()}}; }

Edit add_entries_after(const Entry& entry, Mapping entries) {
  return {Edit::Kind::add, {places_of(entry).front()}, std::move(entries)};
}

}  // namespace trainargs
