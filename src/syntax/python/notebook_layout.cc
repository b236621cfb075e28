#include "syntax/python/notebook_layout.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <array>

#include "base/failure.h"
#include "base/not_found.h"
#include "base/text.h"
#include "syntax/python/limits.h"

namespace trainargs::python {
namespace {

// RapidJSON's concepts dictate the names of the members in both classes.
// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)

/// Shows the parser each string as an empty one, and keeps what stood in it.
class HollowStream {
 public:
  using Ch = char;
  explicit HollowStream(std::string_view json)
      : json_(json), at_(json.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}
  [[nodiscard]] char Peek() const { return at_ < json_.size() ? json_[at_] : '\0'; }
  char Take() {
    const char c = Peek();
    ++at_;
    if (c == '\n') ++line_;
    if (c == '"' && (in_string_ = !in_string_)) pass_over_string();
    return c;
  }
  [[nodiscard]] std::size_t Tell() const { return at_; }
  // Only parsing in place would write.
  char* PutBegin() { return nullptr; }
  void Put(char /*unused*/) {}
  std::size_t PutEnd(char* /*unused*/) { return 0; }

  [[nodiscard]] std::string_view last_string() const { return last_string_; }
  [[nodiscard]] std::uint32_t offset() const { return static_cast<std::uint32_t>(at_); }
  [[nodiscard]] std::uint32_t line() const { return line_; }

 private:
  void pass_over_string() {
    const std::size_t begin = at_;
    const auto is_escaped = [&] { return (at_ - json_.find_last_not_of('\\', at_ - 1)) % 2 == 0; };
    at_ = json_.find('"', at_);
    while (at_ != kNone && is_escaped()) at_ = json_.find('"', at_ + 1);
    at_ = std::min(at_, json_.size());
    last_string_ = json_.substr(begin, at_ - begin);
  }

  std::string_view json_;
  std::size_t at_;
  std::uint32_t line_ = 1;
  bool in_string_ = false;
  std::string_view last_string_;
};

class LayoutHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, LayoutHandler> {
 public:
  explicit LayoutHandler(const HollowStream& stream) : stream_(stream) {}

  bool Key(const char* /*text*/, rapidjson::SizeType /*size*/, bool /*copy*/) {
    if (depth_ <= keys_.size()) keys_.at(depth_ - 1) = stream_.last_string();
    return true;
  }
  bool String(const char* /*text*/, rapidjson::SizeType /*size*/, bool /*copy*/) {
    if (depth_ > keys_.size() && !is_in_source_list_) return true;
    const std::string_view text = stream_.last_string();
    if (is_at_source()) mark_begin(static_cast<std::uint32_t>(text.size()) + 2);
    if (is_at_source() || is_in_source_list_) current_.strings.push_back(text);
    if (is_at_source()) mark_end();
    if (is_at("cells", "", "cell_type")) is_code_ = text == "code";
    if (is_at("metadata", "kernelspec", "language") || is_at("metadata", "language_info", "name"))
      is_foreign_ = !text.empty() && !contains(lower(text), "python");
    return depth_ > 0;
  }
  bool StartObject() { return open(); }
  bool EndObject(rapidjson::SizeType /*count*/) {
    if (--depth_ != 2 || keys_[0] != "cells") return true;
    current_.cell.number = ++count_;
    if (std::exchange(is_code_, false) && current_.cell.json_begin != 0) cells_.push_back(current_);
    current_ = {};
    return true;
  }
  bool StartArray() {
    if (is_at_source()) mark_begin(1);
    is_in_source_list_ = is_at_source();
    return depth_ > 0 && open();
  }
  bool EndArray(rapidjson::SizeType /*count*/) {
    --depth_;
    if (is_at_source()) mark_end();
    is_in_source_list_ = false;
    return true;
  }
  [[nodiscard]] bool Default() const { return depth_ > 0; }
  // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

  [[nodiscard]] std::vector<CodeCell> take_cells() {
    return is_foreign_ ? std::vector<CodeCell>() : std::move(cells_);
  }

 private:
  bool open() {
    if (++depth_ > limits::kNotebookNesting)
      fail_limit("the depth of the notebook's JSON", limits::kNotebookNesting);
    if (depth_ <= keys_.size()) keys_.at(depth_ - 1) = {};
    return true;
  }
  /// An item of a list has the empty key.
  [[nodiscard]] bool is_at(std::string_view top, std::string_view middle,
                           std::string_view last) const {
    return depth_ == keys_.size() && keys_[2] == last && keys_[0] == top && keys_[1] == middle;
  }
  [[nodiscard]] bool is_at_source() const { return is_at("cells", "", "source"); }
  void mark_begin(std::uint32_t taken) {
    current_ = {{.json_begin = stream_.offset() - taken, .first_line = stream_.line()}};
  }
  void mark_end() {
    current_.cell.json_end = stream_.offset();
    current_.cell.last_line = stream_.line();
  }

  const HollowStream& stream_;
  std::size_t depth_ = 0;
  std::array<std::string_view, 3> keys_{};
  CodeCell current_{};
  bool is_code_ = false;
  bool is_in_source_list_ = false;
  bool is_foreign_ = false;
  std::uint32_t count_ = 0;
  std::vector<CodeCell> cells_;
};

}  // namespace

std::vector<CodeCell> code_cells_of(std::string_view json) {
  constexpr unsigned kFlags =
      unsigned{rapidjson::kParseNumbersAsStringsFlag} | unsigned{rapidjson::kParseNanAndInfFlag};
  HollowStream stream(json);
  LayoutHandler handler(stream);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, handler);
  if (!result.IsError()) return handler.take_cells();
  if (stream.Tell() >= json.size()) fail_truncated("it ends inside the notebook's JSON");
  std::string_view cause = rapidjson::GetParseError_En(result.Code());
  cause.remove_suffix(1);
  if (result.Code() == rapidjson::kParseErrorTermination) cause = "a notebook is an object";
  if (json.substr(stream.Tell()).starts_with("<<<<<<<")) cause = "a merge conflict stands there";
  throw ReadFailure(Rule::syntax_error, concat("the notebook's JSON is not valid in line ",
                                               std::to_string(stream.line()), ": ",
                                               lower(cause.substr(0, 1)), cause.substr(1)));
}

}  // namespace trainargs::python
