#include "fix/outcome.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/json_text.h"
#include "base/text.h"

namespace trainargs {
namespace {

/// The edits, by where they begin.
class EditIndex {
 public:
  explicit EditIndex(std::span<const Edit> edits) {
    for (const Edit& edit : edits) edits_.emplace(std::pair(edit.span().begin, edit.kind), &edit);
  }

  [[nodiscard]] const Edit* at(const Span& span, Edit::Kind kind) const {
    const auto found = edits_.find({span.begin, kind});
    const bool is_here =
        span.known && found != edits_.end() && found->second->span().end == span.end;
    return is_here ? found->second : nullptr;
  }

 private:
  std::map<std::pair<std::uint32_t, Edit::Kind>, const Edit*> edits_;
};

/// A flag has a mapping as JSON, and a list of one as its word.
bool is_as_added(const Value& read, const Value& added) {
  return read == added || read.text() == json_line(added) || Value(List{read}) == added;
}

class Comparer {
 public:
  explicit Comparer(std::span<const Edit> edits) : index_(edits) {}

  bool matches(const Value& before, const Value& after) {
    if (const Edit* edit = use(before.span(), Edit::Kind::replace))
      return after == edit->replacement;
    if (before.mapping()) return after.mapping() && matches(*before.mapping(), *after.mapping());
    if (before.list()) {
      return after.list() &&
             std::ranges::equal(*before.list(), *after.list(),
                                [&](const Value& a, const Value& b) { return matches(a, b); });
    }
    return before == after && (before.real() != nullptr) == (after.real() != nullptr);
  }

  [[nodiscard]] bool used_one_twice() const { return used_twice_; }

 private:
  const Edit* use(const Span& span, Edit::Kind kind) {
    const Edit* edit = index_.at(span, kind);
    if (edit && !used_.insert(edit).second) used_twice_ = true;
    return edit;
  }

  bool matches(const Mapping& before, const Mapping& after) {
    std::map<std::string_view, const Value*> unmatched;
    for (const Entry& entry : after) unmatched.emplace(entry.key, &entry.value);
    for (const Entry& entry : before) {
      if (use(entry.key_span, Edit::Kind::remove)) continue;
      const Edit* rename = use(entry.key_span, Edit::Kind::rename);
      const std::string_view key = entry.key;
      const auto found = unmatched.find(rename ? rename->replacement.text() : key);
      const bool is_stripped = use(entry.key_span, Edit::Kind::strip) != nullptr;
      if (found == unmatched.end() ||
          !(is_stripped ? *found->second == Value(true) : matches(entry.value, *found->second)))
        return false;
      unmatched.erase(found);
      const Edit* add = use(entry.key_span, Edit::Kind::add);
      for (const Entry& added : add ? *add->replacement.mapping() : Mapping()) {
        const auto there = unmatched.find(added.key);
        if (there == unmatched.end() || !is_as_added(*there->second, added.value)) return false;
        unmatched.erase(there);
      }
    }
    return unmatched.empty();
  }

  EditIndex index_;
  std::set<const Edit*> used_;
  bool used_twice_ = false;
};

/// The names in each "${...}" and "{{...}}" of the text.
void add_references(std::string_view text, NameSet& names) {
  const std::size_t begin = std::min(text.find("${"), text.find("{{"));
  const std::size_t end = text.rfind('}');
  if (begin == std::string_view::npos || end == std::string_view::npos || end < begin) return;
  for (const std::string_view name : split(text.substr(begin, end - begin), "${}.:,'\" *+-/()[]"))
    names.emplace(name);
}

void survey(const Value& value, const EditIndex& index, NameSet& referred, NameSet& edited) {
  add_references(value.unknown() ? value.unknown()->label : value.text(), referred);
  for (const Value& item : value.list() ? std::span(*value.list()) : std::span<const Value>())
    survey(item, index, referred, edited);
  if (!value.mapping()) return;
  for (const Entry& entry : *value.mapping()) {
    if (index.at(entry.key_span, Edit::Kind::rename) ||
        index.at(entry.key_span, Edit::Kind::remove) ||
        index.at(entry.value.span(), Edit::Kind::replace)) {
      edited.emplace(entry.key);
    }
    survey(entry.value, index, referred, edited);
  }
}

}  // namespace

bool reads_as_edited(const Value& before, const Value& after, std::span<const Edit> edits) {
  Comparer comparer(edits);
  return comparer.matches(before, after) && !comparer.used_one_twice();
}

bool refers_to_edited_key(const Value& root, std::span<const Edit> edits) {
  NameSet referred;
  NameSet edited;
  survey(root, EditIndex(edits), referred, edited);
  return std::ranges::any_of(edited,
                             [&](const std::string& key) { return referred.contains(key); });
}

}  // namespace trainargs
