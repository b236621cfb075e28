#include "syntax/requirements/version_range.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace trainargs {
namespace {

using Number = VersionRange::Number;
constexpr Number kBeyondAll = VersionRange::kBeyondAll;

struct Written {
  Number number{};
  std::size_t parts = 0;  // how many were written, at most three
  bool is_wildcard = false;
  bool is_development = false;
  bool is_later = false;  // than the three parts: 0.2.1.post1, 0.2.1.1
};

std::optional<Written> parse_version(std::string_view text) {
  Written version;
  text = text.substr(0, text.find('+'));
  if (text.starts_with('v')) text.remove_prefix(1);
  while (!text.empty() && is_digit(text.front())) {
    int part = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), part);
    if (error != std::errc() || part >= VersionRange::kLargestPart) return std::nullopt;
    if (version.parts < version.number.size()) {
      version.number.at(version.parts++) = part;
    } else if (part > 0) {
      version.is_later = true;
    }
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    if (text.size() > 1 && text[0] == '.') text.remove_prefix(1);
  }
  if (version.parts == 0) return std::nullopt;
  version.is_wildcard = text == "*";
  if (version.is_wildcard) return version;
  for (const std::string_view word : split(text, "0123456789.-_")) {
    if (!among({"a", "b", "c", "rc", "alpha", "beta", "pre", "dev", "post"}, word))
      return std::nullopt;
    version.is_development = version.is_development || word == "dev";
    version.is_later = version.is_later || word == "post";
  }
  return version;
}

/// The first number that does not start with the first `parts` of `number`.
Number after(Number number, std::size_t parts) {
  ++number.at(parts - 1);
  std::fill(number.begin() + static_cast<std::ptrdiff_t>(parts), number.end(), 0);
  return number;
}

/// A development build may still be as the release before it was.
Number just_before(Number number) {
  for (std::size_t part = number.size(); part-- > 0;) {
    if (number.at(part)-- > 0) return number;
    number.at(part) = VersionRange::kLargestPart;
  }
  return {};
}

std::optional<VersionRange> compared(std::string_view sign, const Written& version,
                                     Notation notation) {
  const Number& number = version.number;
  const bool is_prefix = version.is_wildcard || (notation == Notation::conda && sign.size() < 2);
  const Number next = after(number, number.size());
  const Number end = is_prefix ? after(number, version.parts) : next;
  if (among({"==", "==="}, sign) || (notation != Notation::pip && among({"", "="}, sign)))
    return VersionRange(version.is_development ? just_before(number) : number, end);
  if (sign == "!=") {
    if (version.is_development || version.is_later) return VersionRange::any();
    return VersionRange({}, number) | VersionRange(end, kBeyondAll);
  }
  if (sign == ">=") return VersionRange(number, kBeyondAll);
  if (sign == ">") return VersionRange(version.is_development ? number : next, kBeyondAll);
  if (sign == "<=") return VersionRange({}, next);
  if (sign == "<") return VersionRange({}, version.is_later ? next : number);
  if (sign == "~=" && version.parts > 1)
    return VersionRange(number, after(number, version.parts - 1));
  if (notation != Notation::poetry) return std::nullopt;
  if (sign == "~")
    return VersionRange(number, after(number, std::min<std::size_t>(version.parts, 2)));
  if (sign != "^") return std::nullopt;
  std::size_t fixed = 1;  // up to the first part that is not zero
  while (fixed < version.parts && number.at(fixed - 1) == 0) ++fixed;
  return VersionRange(number, after(number, fixed));
}

/// Clauses that must all hold.
std::optional<VersionRange> parse_clauses(std::string_view text, Notation notation) {
  const auto take = [&](std::size_t size) {
    const std::string_view taken = text.substr(0, size);
    text = trim(text.substr(taken.size()));
    return taken;
  };
  VersionRange all = VersionRange::any();
  for (text = trim(text); !text.empty(); take(text.starts_with(',') ? 1 : 0)) {
    const std::string_view sign = take(text.find_first_not_of("<>=!~^"));
    const std::string_view word = take(text.find_first_of(", \t"));
    if (word == "*" && notation != Notation::pip) continue;
    const std::optional<Written> version = parse_version(lower(word));
    const std::optional<VersionRange> one =
        version ? compared(sign, *version, notation) : std::nullopt;
    if (!one) return std::nullopt;
    all = all & *one;
  }
  return all;
}

}  // namespace

VersionRange::VersionRange(const Number& from, const Number& below) {
  if (from < below) intervals_.push_back({from, below});
}

VersionRange VersionRange::operator&(const VersionRange& other) const {
  VersionRange both;
  for (const Interval& left : intervals_) {
    for (const Interval& right : other.intervals_) {
      const Interval shared{std::max(left.from, right.from), std::min(left.below, right.below)};
      if (shared.from < shared.below) both.intervals_.push_back(shared);
    }
  }
  return both;
}

VersionRange VersionRange::operator|(const VersionRange& other) const {
  std::vector<Interval> all = intervals_;
  all.insert(all.end(), other.intervals_.begin(), other.intervals_.end());
  std::ranges::sort(all, {}, &Interval::from);
  VersionRange either;
  for (const Interval& next : all) {
    if (either.empty() || either.intervals_.back().below < next.from) {
      either.intervals_.push_back(next);
    } else {
      either.intervals_.back().below = std::max(either.intervals_.back().below, next.below);
    }
  }
  return either;
}

std::optional<VersionRange> parse_specifier(std::string_view text, Notation notation) {
  constexpr std::size_t kLongest = 500;
  if (text.size() > kLongest) return std::nullopt;
  if (notation == Notation::pip || !contains(text, "|")) return parse_clauses(text, notation);
  VersionRange either;
  for (const std::string_view alternative : split(text, "|")) {
    const std::optional<VersionRange> one = parse_clauses(alternative, notation);
    if (!one) return std::nullopt;
    either = either | *one;
  }
  return either;
}

}  // namespace trainargs
