// The one ordered tree that every reader produces and every later stage works on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/key.h"

namespace trainargs {

/// How a value stood in its file, where the value alone does not tell.
enum class Form : std::uint8_t {
  none,
  plain,  // unquoted text in YAML or on a command line
  quoted,
  block,      // text that a fix cannot replace: several lines, or an alias
  enum_name,  // a string that is an enum member's name, not its value
  object,     // a mapping that was a Python object
  foreign,    // was a set, path, dtype, numpy scalar or bytes, or had keys that were no strings
};

/// A range of bytes in the text of one of an input's sources. Empty for pickles.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint8_t source = 0;
  bool known = false;
  Form form = Form::none;
};

[[nodiscard]] inline Span span_of(std::size_t begin, std::size_t end, std::uint8_t source,
                                  Form form = Form::none) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end), source, true, form};
}

/// Below this size, a whole float converts to an integer and back unchanged.
inline constexpr double kLargestExact = 1e15;

/// An integer beyond 64 bits, in decimal.
struct BigInteger {
  std::string digits;

  [[nodiscard]] double approximation() const;
};

/// Stands where there is no value that JSON could hold.
struct Unknown {
  enum class Kind : std::uint8_t { object, expansion, secret, placeholder };
  Kind kind = Kind::object;
  std::string label;  // the object's class, or the text of the expansion
};

class Value;
struct Entry;
using List = std::vector<Value>;
using Mapping = std::vector<Entry>;

class Value {
 public:
  /// In the order of `Contents`. The plain types come first.
  enum class Type : std::uint8_t {
    null,
    boolean,
    integer,
    real,
    string,
    big_integer,
    list,
    mapping,
    unknown
  };

  // Implicit, so that literals read as values.
  Value();
  Value(bool value);
  Value(int value);
  Value(std::int64_t value);
  Value(double value);
  Value(const char* value);
  Value(std::string_view value);
  Value(std::string value);
  Value(BigInteger value);
  Value(List value);
  Value(Mapping value);
  Value(Unknown value);
  Value(const Value& other);
  Value(Value&& other) noexcept;
  /// The other value may be a part of this one.
  Value& operator=(Value other) noexcept;
  ~Value();

  [[nodiscard]] Type type() const { return static_cast<Type>(contents_.index()); }
  /// Null, a boolean, or a number of 64 bits.
  [[nodiscard]] bool is_plain() const { return type() <= Type::real; }
  [[nodiscard]] bool is_null() const { return type() == Type::null; }
  [[nodiscard]] const bool* boolean() const { return std::get_if<bool>(&contents_); }
  [[nodiscard]] const std::int64_t* integer() const {
    return std::get_if<std::int64_t>(&contents_);
  }
  [[nodiscard]] const double* real() const { return std::get_if<double>(&contents_); }
  [[nodiscard]] const BigInteger* big_integer() const {
    return std::get_if<BigInteger>(&contents_);
  }
  [[nodiscard]] const std::string* string() const { return std::get_if<std::string>(&contents_); }
  [[nodiscard]] const List* list() const { return std::get_if<List>(&contents_); }
  [[nodiscard]] List* list() { return std::get_if<List>(&contents_); }
  [[nodiscard]] const Mapping* mapping() const { return std::get_if<Mapping>(&contents_); }
  [[nodiscard]] Mapping* mapping() { return std::get_if<Mapping>(&contents_); }
  [[nodiscard]] const Unknown* unknown() const { return std::get_if<Unknown>(&contents_); }

  /// Any integer or float, but no boolean.
  [[nodiscard]] std::optional<double> number() const {
    if (integer()) return static_cast<double>(*integer());
    if (real()) return *real();
    if (big_integer()) return big_integer()->approximation();
    return std::nullopt;
  }
  /// The string, or "" for any other kind.
  [[nodiscard]] std::string_view text() const { return string() ? *string() : std::string_view(); }
  /// Python's bool(); false for an unknown.
  [[nodiscard]] bool truthy() const;
  /// The member of a mapping; null if this is no mapping or lacks the key.
  [[nodiscard]] const Value* find(std::string_view key) const;
  /// Like find, through nested mappings: "zero_optimization.stage".
  [[nodiscard]] const Value* find_path(std::string_view dotted) const;

  [[nodiscard]] const Span& span() const { return span_; }
  [[nodiscard]] Value at(const Span& span) &&;
  [[nodiscard]] Value as(Form form) &&;

 private:
  using Contents = std::variant<std::monostate, bool, std::int64_t, double, std::string, BigInteger,
                                List, Mapping, Unknown>;

  Contents contents_;
  Span span_;
};

/// Where a key and its value are written.
struct Place {
  Span key;
  Span value;
};

struct Entry {
  Key key;
  Value value;
  Span key_span{};                // without quotes or dashes
  std::vector<Place> shadowed{};  // where the key also stands, and loses to this entry
};

// Only here is Entry complete.
inline Value::Value() = default;
inline Value::Value(bool value) : contents_(value) {}
inline Value::Value(int value) : contents_(std::int64_t{value}) {}
inline Value::Value(std::int64_t value) : contents_(value) {}
inline Value::Value(double value) : contents_(value) {}

/// What `==` does for values that are neither null nor booleans.
[[nodiscard]] bool have_same_contents(const Value& left, const Value& right);

/// Equal in meaning: 3 equals 3.0, NaN equals NaN, and the order of keys does not count.
[[nodiscard]] inline bool operator==(const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return left.is_null() && right.is_null();
  if (left.boolean()) return right.boolean() && *left.boolean() == *right.boolean();
  return have_same_contents(left, right);
}

[[nodiscard]] const Entry* find_entry(const Mapping& mapping, std::string_view key);
/// Replaces the key's value, or appends the key.
void set_member(Mapping& mapping, std::string_view key, Value value);
void erase_member(Mapping& mapping, std::string_view key);
/// Like set_member, through nested mappings, which it makes as needed. False if a value on the way
/// is neither a mapping nor null.
bool set_path(Value& root, std::string_view dotted, Value value);
void erase_path(Value& root, std::string_view dotted);

/// Keeps one entry for each key, as Python does: in the first one's place, with the last one's
/// value. Returns the entries that lost, whose places the winner keeps.
Mapping merge_duplicates(Mapping& mapping);

/// "a string", "a list": for messages.
[[nodiscard]] std::string_view kind_name(const Value& value);

/// Whether an unknown stands anywhere in the tree.
[[nodiscard]] bool holds_unknown(const Value& value);

}  // namespace trainargs
