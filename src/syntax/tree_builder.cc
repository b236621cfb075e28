#include "syntax/tree_builder.h"

#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "base/utf8.h"
#include "rules/grader.h"
#include "secrets/secrets.h"

namespace trainargs {

namespace {

constexpr std::size_t kLongestKey = 100;
constexpr std::size_t kMostFindings = 1000;
constexpr std::size_t kFewKeys = 4;

void report_losers(const Mapping& losers, const Mapping& mapping, std::string_view path,
                   Diagnostics& findings) {
  std::unordered_map<std::string_view, const Value*> winners;
  for (const Entry& entry : mapping) winners.emplace(entry.key, &entry.value);
  for (const Entry& loser : losers) {
    if (findings.all().size() >= kMostFindings) return;
    const bool same = *winners.at(loser.key) == loser.value;
    const std::string key = shortened(masked(loser.key), kLongestKey);
    Diagnostic& finding =
        add_graded(findings, {same ? Effect::note : Effect::advice}, Rule::duplicate_key,
                   dotted(path, key), loser.key_span,
                   concat("`", key, "` is given again further on, with ",
                          same ? "the same value" : "another value that replaces this one"));
    if (!same) finding.with_help("delete the one that you do not mean");
  }
}

}  // namespace

void report_duplicates(Mapping& mapping, std::string_view path, Diagnostics& findings) {
  report_losers(merge_duplicates(mapping), mapping, path, findings);
}

void TreeBuilder::open(Value container) {
  require_depth(open_.size() + 1, container.span());
  budget_.spend(1, 0, container.span());
  open_.push_back({std::move(container)});
}

Value TreeBuilder::close(std::uint32_t end) {
  Value container = std::move(open_.back().container);
  open_.pop_back();
  const Mapping losers = container.mapping() ? merge_duplicates(*container.mapping()) : Mapping();
  if (!losers.empty() && findings_.all().size() < kMostFindings) {
    std::string path;
    for (const Open& outer : open_) {
      if (outer.has_key) {
        path = dotted(path, shortened(outer.container.mapping()->back().key, kLongestKey));
      }
    }
    report_losers(losers, *container.mapping(), masked(path), findings_);
  }
  Span span = container.span();
  span.end = std::max(span.begin, end);
  return std::move(container).at(span);
}

void TreeBuilder::key(std::string_view name, const Span& span) {
  budget_.spend(0, name.size(), span);
  Mapping& mapping = *open_.back().container.mapping();
  mapping.reserve(kFewKeys);
  mapping.push_back({name, {}, span});
  open_.back().has_key = true;
}

void TreeBuilder::drop_key() {
  open_.back().container.mapping()->pop_back();
  open_.back().has_key = false;
}

void TreeBuilder::add(Value value) {
  if (open_.empty()) {
    root_ = std::move(value);
  } else if (List* list = open_.back().container.list()) {
    list->push_back(std::move(value));
  } else {
    open_.back().container.mapping()->back().value = std::move(value);
    open_.back().has_key = false;
  }
}

void TreeBuilder::add_scalar(Value value) {
  budget_.spend(1, value.text().size(), value.span());
  add(std::move(value));
}

bool TreeBuilder::wants_key() const {
  return !open_.empty() && open_.back().container.mapping() && !open_.back().has_key;
}

}  // namespace trainargs
