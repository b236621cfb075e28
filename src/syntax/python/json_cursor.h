// Walks over JSON that is mostly to be skipped. A parser would decode every image in a notebook.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace trainargs::python {

/// Every step throws ReadFailure if the text is not what it expects.
class JsonCursor {
 public:
  JsonCursor(std::string_view json, std::size_t at) : json_(json), at_(at) {}

  /// The next character that is not white space, or NUL.
  char peek();
  [[nodiscard]] std::size_t offset() const { return at_; }
  /// Counted from where the cursor began.
  [[nodiscard]] std::size_t line() const { return line_; }

  /// Calls `visit(key)` before each value of an object, which must take the value.
  template <typename Visit>
  void members(Visit visit) {
    items('{', '}', [&] {
      const std::string_view key = raw_string();
      expect(':');
      visit(key);
    });
  }
  template <typename Visit>
  void elements(Visit visit) {
    items('[', ']', visit);
  }

  /// What stands between the quotes, escapes and all.
  std::string_view raw_string();
  /// Decodes a string. `places` gets the offset in the JSON of each byte that is appended.
  void append_string(std::string& out, std::vector<std::size_t>* places);
  void skip_value();
  [[noreturn]] void fail(std::string_view what) const;

 private:
  template <typename Visit>
  void items(char open, char close, Visit visit) {
    expect(open);
    for (bool first = true; peek() != close; first = false) {
      if (!first) expect(',');
      visit();
    }
    ++at_;
  }
  void expect(char c);
  char32_t take_escape(std::string_view& rest) const;

  std::string_view json_;
  std::size_t at_;
  std::size_t line_ = 1;
};

}  // namespace trainargs::python
