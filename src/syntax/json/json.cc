#include "syntax/json/json.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/text.h"
#include "base/utf8.h"
#include "syntax/numbers.h"
#include "syntax/tree_builder.h"

namespace trainargs {
namespace {

// RapidJSON's concepts dictate the names of the members in Stream and JsonHandler.
// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)

/// Unlike RapidJSON's own streams, this one is not copied, so its position is right in a callback.
class Stream {
 public:
  using Ch = char;
  explicit Stream(std::string_view text)
      : text_(text), next_(next_in_text()), has_escapes_(contains(text, "\\")) {}
  [[nodiscard]] char Peek() const { return next_; }
  char Take() {
    const char c = next_;
    if (has_escapes_ || c == '"' || c == '\0' || is_digit(c)) return take_with_care();
    ++at_;
    next_ = next_in_text();
    return c;
  }
  [[nodiscard]] std::size_t Tell() const { return at_; }
  // Only parsing in place would write.
  char* PutBegin() { return nullptr; }
  void Put(char /*unused*/) {}
  std::size_t PutEnd(char* /*unused*/) { return 0; }

 private:
  [[nodiscard]] char next_in_text() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  [[gnu::noinline]] char take_with_care() {
    const char c = next_;
    if (!unescaped_.empty()) {
      unescaped_.erase(0, 1);
    } else if (at_ < text_.size()) {
      ++at_;
    }
    if (c == '"' && !escaped_) in_string_ = !in_string_;
    escaped_ = c == '\\' && !escaped_;
    if (in_string_ && !escaped_ && unescaped_.empty() && next_in_text() == '\\')
      unescape_lone_surrogate();
    // RapidJSON refuses 1e400 and overflows on a long exponent. It need only check a number's
    // shape, so it sees one significant digit of each run.
    if (!in_string_ && is_digit(c) && c != '0') {
      while (is_digit(next_in_text())) ++at_;
    }
    next_ = unescaped_.empty() ? next_in_text() : unescaped_[0];
    return c;
  }

  /// Python writes a stray byte of a path as a lone low surrogate, which newer RapidJSON refuses.
  void unescape_lone_surrogate() {
    constexpr std::size_t kEscapeSize = 6;
    const std::string_view escape = text_.substr(at_, kEscapeSize);
    unsigned unit = 0;
    if (!escape.starts_with("\\u")) return;
    std::from_chars(escape.data() + 2, escape.data() + escape.size(), unit, 16);
    if (unit >= 0xD800U && unit < 0xDC00U) second_half_ = at_ + kEscapeSize;
    if (unit < 0xDC00U || unit > 0xDFFFU || at_ == second_half_) return;
    append_utf8(unescaped_, unit);
    at_ += kEscapeSize;
  }

  std::string_view text_;
  std::string unescaped_;  // stands before the rest of the text
  std::size_t at_ = 0;
  std::size_t second_half_ = 0;
  char next_;
  bool has_escapes_;
  bool in_string_ = false;
  bool escaped_ = false;
};

class JsonHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonHandler> {
 public:
  JsonHandler(std::string_view text, std::uint8_t source, const Span* everywhere,
              Diagnostics& findings, std::string_view emptied = {})
      : text_(text),
        stream_(text),
        source_(source),
        everywhere_(everywhere),
        tree_(findings),
        emptied_(emptied) {}

  bool Null() { return scalar({}); }
  bool Bool(bool value) { return scalar(value); }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    return scalar(std::string_view(text, size), Form::quoted);
  }
  bool RawNumber(const char* /*text*/, rapidjson::SizeType /*size*/, bool /*copy*/) {
    // From the source, since RapidJSON passes on only part of "NaN" and takes "NaN.5" too.
    const std::string_view token = text_.substr(0, stream_.Tell()).substr(token_begin());
    const bool is_word = std::ranges::any_of(token, [](char c) { return c == 'N' || c == 'I'; });
    std::optional<Value> number = parse_number(token);
    if (!number || (is_word && !among({"NaN", "Infinity", "-Infinity"}, token))) {
      throw ReadFailure(Rule::syntax_error, "this is not a JSON number", {}, token_span());
    }
    return scalar(std::move(*number));
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    Span span = token_span();
    if (!everywhere_) span = span_of(span.begin + 1, span.end - 1, source_, Form::quoted);
    if (skipped_depth_ > 0) return true;
    tree_.key({text, size}, span);
    is_at_emptied_ = tree_.depth() == 1 && size > 0 && emptied_ == std::string_view(text, size);
    return true;
  }
  bool StartObject() { return open(Mapping()); }
  bool StartArray() { return open(List()); }
  bool EndObject(rapidjson::SizeType /*count*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*count*/) { return close(); }
  // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

  Value parse() {
    // Recursion is bounded: the builder throws past the depth limit.
    constexpr unsigned kFlags =
        unsigned{rapidjson::kParseNumbersAsStringsFlag} | unsigned{rapidjson::kParseNanAndInfFlag};
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream_, *this);
    const std::size_t stop = result.Offset();
    if (result.Code() == rapidjson::kParseErrorDocumentRootNotSingular && !everywhere_ &&
        text_.substr(stop, 1).find_first_of("{[") == 0) {
      fail_several_documents("JSON", span_of(stop, stop + 1, source_));
    }
    if (result.IsError()) fail(result.Offset(), rapidjson::GetParseError_En(result.Code()));
    if (stream_.Tell() != text_.size()) fail(stream_.Tell(), "A NUL byte stands in the text.");
    return tree_.take_root();
  }

 private:
  [[nodiscard]] std::size_t token_begin() const {
    for (std::size_t at = token_end_; at < text_.size(); ++at) {
      const char c = text_[at];
      if (c != ' ' && c != '\n' && c != ',' && c != ':' && c != '\t' && c != '\r') return at;
    }
    return std::string_view::npos;
  }

  Span token_span(Form form = Form::none) {
    const Span span = span_of(token_begin(), stream_.Tell(), source_, form);
    token_end_ = stream_.Tell();
    return everywhere_ ? *everywhere_ : span;
  }

  bool scalar(Value value, Form form = Form::none) {
    const Span span = token_span(form);
    if (skipped_depth_ == 0) tree_.add_scalar(std::move(value).at(span));
    return true;
  }

  bool open(Value container) {
    const Span span = token_span();
    if (skipped_depth_ == 0) tree_.open(std::move(container).at(span));
    if (is_at_emptied_) require_depth(++skipped_depth_, span);
    return true;
  }

  bool close() {
    const Span span = token_span();
    if (skipped_depth_ > 0) --skipped_depth_;
    if (skipped_depth_ == 0) tree_.add(tree_.close(span.end));
    return true;
  }

  [[noreturn]] void fail(std::size_t at, std::string_view parser_says) const {
    if (at > 0 && text_.substr(at - 1).starts_with("None")) --at;  // it began like NaN
    const std::string_view rest = text_.substr(std::min(at, text_.size()));
    const std::string_view before = trim(text_.substr(0, at));
    std::string cause = lower(parser_says.substr(0, 1));
    cause += parser_says.substr(1, parser_says.size() - 2);
    if (trim(rest).empty() || stream_.Tell() == text_.size()) {
      cause = concat("the text ends early: ", cause);
    }
    if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) {
      cause = "JSON has no comments, and Python would refuse this one";
    } else if ((rest.starts_with('}') || rest.starts_with(']')) && before.ends_with(',')) {
      cause = "JSON allows no trailing comma";
      at = text_.rfind(',', at);
    } else if (rest.starts_with('\'') || rest.starts_with("\u201C")) {
      cause = "JSON strings need straight double quotes";
    } else if (rest.starts_with("True") || rest.starts_with("False") || rest.starts_with("None")) {
      cause = "JSON spells Python's True, False and None as true, false and null";
    } else if (const std::size_t word = token_begin();
               word <= at && !rest.empty() && is_letter(text_[word])) {
      cause = "a bare word stands here, and JSON has keys and strings only in double quotes";
      at = word;
    }
    throw ReadFailure(
        Rule::syntax_error, concat("invalid JSON: ", cause), {},
        everywhere_ ? *everywhere_ : span_of(at, std::min(at + 1, text_.size()), source_));
  }

  std::string_view text_;
  Stream stream_;
  std::uint8_t source_;
  const Span* everywhere_;
  TreeBuilder tree_;
  std::string_view emptied_;
  bool is_at_emptied_ = false;
  std::size_t skipped_depth_ = 0;
  std::size_t token_end_ = 0;
};

}  // namespace

Value read_json(std::string_view text, std::uint8_t source, Diagnostics& findings,
                std::string_view emptied) {
  return JsonHandler(text, source, nullptr, findings, emptied).parse();
}

Value read_inner_json(std::string_view text, const Span& where) {
  Span everywhere = where;
  everywhere.form = Form::block;
  Diagnostics ignored;
  return JsonHandler(text, where.source, &everywhere, ignored).parse();
}

}  // namespace trainargs
