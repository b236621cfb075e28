#include "syntax/yaml/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "base/json_text.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "syntax/numbers.h"
#include "syntax/tree_builder.h"
#include "syntax/yaml/yaml_scalar.h"

namespace trainargs {
namespace {

constexpr std::string_view kCoreTag = "tag:yaml.org,2002:";
constexpr std::string_view kObjectTag = "tag:yaml.org,2002:python/object";
constexpr std::string_view kSpace = " \t\r\n";

std::size_t height(const Value& value) {
  std::size_t below = 0;
  if (const List* list = value.list()) {
    for (const Value& item : *list) below = std::max(below, height(item));
  } else if (const Mapping* mapping = value.mapping()) {
    for (const Entry& entry : *mapping) below = std::max(below, height(entry.value));
  }
  return value.list() || value.mapping() ? below + 1 : 0;
}

/// Applies `<<`: the mapping's own keys win over merged ones, and later bases over earlier.
void merge_bases(std::vector<Mapping>& bases, Mapping& mapping) {
  if (bases.empty()) return;
  Mapping merged;
  for (Mapping& base : bases) std::ranges::move(base, std::back_inserter(merged));
  std::ranges::move(mapping, std::back_inserter(merged));
  merge_duplicates(merged);
  mapping = std::move(merged);
}

/// yaml-cpp turns the escapes \N and \_ into single bytes of Latin-1.
std::string as_utf8(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    append_utf8(out, point.valid ? point.value : static_cast<unsigned char>(text[0]));
    text.remove_prefix(point.size);
  }
  return out;
}

/// yaml.dump writes an enum member, a path or a device as a call, with a list of arguments.
Value called_object(std::string_view name, const List& arguments) {
  const std::string_view leaf = last_part(name, '.');
  if (name.starts_with("pathlib.")) {
    std::string path;
    for (const Value& part : arguments) {
      if (!path.empty() && !path.ends_with('/')) path += '/';
      path += part.text();
    }
    return path.empty() ? "." : path;
  }
  if (name == "torch.device" && arguments.size() == 2) {
    return concat(arguments[0].text(), ":", json_line(arguments[1]));
  }
  const bool is_class = name == "torch.device" || (!leaf.empty() && is_upper(leaf[0]));
  if (is_class && arguments.size() == 1 && !arguments[0].list()) return arguments[0];
  return Unknown{Unknown::Kind::object, std::string(name)};
}

Value tagged_scalar(std::string_view tag, const std::string& text) {
  if (tag == "?") return resolve_plain_scalar(text);
  if (tag == "!") return text;
  if (!tag.starts_with(kCoreTag)) return Unknown{Unknown::Kind::expansion, concat(tag, " ", text)};
  tag.remove_prefix(kCoreTag.size());
  if (tag.starts_with("python/"))
    return Unknown{Unknown::Kind::object, std::string(last_part(tag, ':'))};
  if (const std::optional<double> real = parse_float(text); real && tag == "float") return *real;
  return among({"int", "float", "bool", "null"}, tag) ? resolve_plain_scalar(text) : Value(text);
}

class Handler : public YAML::EventHandler {
 public:
  Handler(std::string_view text, std::uint8_t source, Diagnostics& findings)
      : text_(text), source_(source), tree_(findings) {}

  YamlDocument take() {
    if (documents_.size() > 1) return {std::move(documents_), {}, second_document_};
    return {documents_.empty() ? Value() : std::move(documents_[0]), std::move(class_name_)};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray ",", yaml-cpp gives empty documents for ever.
    if (std::exchange(document_start_, mark.pos) == mark.pos)
      fail("this stands outside any value", offset(mark));
    if (documents_.size() == 1) second_document_ = span_of(offset(mark), offset(mark) + 1, source_);
  }
  void OnDocumentEnd() override {
    // An empty document, such as a closing "---", says nothing.
    if (Value root = tree_.take_root(); !root.is_null()) documents_.push_back(std::move(root));
  }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t begin = skip_properties(mark);
    for (const std::string_view word : {"~", "null", "Null", "NULL"}) {
      if (text_.substr(begin).starts_with(word) && (tree_.wants_key() || on_last_line(begin))) {
        OnScalar(mark, "?", anchor, std::string(word));
        return;
      }
    }
    begin_value(mark);
    const Start start = mark_start(anchor, {});
    tree_.budget().spend(1, 0);
    finish(Value().at(span_of(end_, end_, source_, Form::block)), start);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    begin_value(mark);
    const std::size_t begin = offset(mark);
    end_ = std::min(text_.find_first_of(" \t\r\n,]}", begin), text_.size());
    const Span span = span_of(begin, end_, source_, Form::block);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail("an alias refers to a value that contains it", begin);
    const Anchored& anchored = found->second;
    tree_.budget().spend(anchored.values, anchored.text_bytes, span);
    require_depth(tree_.depth() + height(anchored.value), span);
    add(Value(anchored.value).at(span));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& parsed) override {
    const std::string text = as_utf8(parsed);
    Span span = scalar_span(skip_properties(mark), text);
    if (tree_.wants_key()) {
      if (span.form == Form::quoted) {
        span = span_of(span.begin + 1, span.end - 1, source_, span.form);
      }
      starts_.back().merging = tag == "?" && text == "<<";
      tree_.key(text, span);
      if (anchor != YAML::NullAnchor) anchors_[anchor] = {Value(text).at(span), 1, text.size()};
      return;
    }
    begin_value(mark);
    const Start start = mark_start(anchor, tag);
    tree_.budget().spend(1, text.size(), span);
    finish(tagged_scalar(tag, text).at(span), start);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(List(), mark, tag, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Mapping(), mark, tag, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Start {
    YAML::anchor_t anchor;
    std::string tag;
    std::size_t values;
    std::size_t text_bytes;
    bool bracketed = false;
    bool merging = false;  // the next value belongs to a `<<`
    std::vector<Mapping> bases{};
  };
  struct Anchored {
    Value value;
    std::size_t values = 0;
    std::size_t text_bytes = 0;
  };

  [[noreturn]] void fail(std::string_view cause, std::size_t at) const {
    throw ReadFailure(Rule::syntax_error, concat("invalid YAML: ", cause), {},
                      span_of(at, at + 1, source_));
  }

  [[nodiscard]] std::size_t offset(const YAML::Mark& mark) const {
    return std::min(static_cast<std::size_t>(std::max(mark.pos, 0)), text_.size());
  }

  [[nodiscard]] bool on_last_line(std::size_t at) const {
    return at >= end_ && !contains(text_.substr(end_, at - end_), "\n");
  }

  /// A mark points at a node's anchor or tag, if it has one.
  [[nodiscard]] std::size_t skip_properties(const YAML::Mark& mark) const {
    std::size_t at = offset(mark);
    while (at < text_.size() && (text_[at] == '&' || text_[at] == '!')) {
      at = text_.find_first_not_of(kSpace, text_.find_first_of(kSpace, at));
    }
    return std::min(at, text_.size());
  }

  Span scalar_span(std::size_t begin, std::string_view value) {
    const std::string_view rest = text_.substr(begin);
    Form form = Form::plain;
    std::size_t size = value.size();
    if (rest.starts_with('"') || rest.starts_with('\'')) {
      form = Form::quoted;
      size = 1;
      for (;; ++size) {
        // yaml-cpp lets an unclosed quote swallow the rest of the file.
        if (size >= rest.size()) fail("this quote is never closed", begin);
        const std::string_view pair = rest.substr(size, 2);
        if (rest[0] == '"' ? pair[0] == '\\' : pair == "''") {
          ++size;
        } else if (pair[0] == rest[0]) {
          break;
        }
      }
      ++size;
    } else if (!rest.starts_with(value) || rest.starts_with('|') || rest.starts_with('>')) {
      form = Form::block;
      size = std::min(rest.find_first_of("\r\n"), rest.size());
    }
    end_ = begin + size;
    return span_of(begin, end_, source_, form);
  }

  void begin_value(const YAML::Mark& mark) const {
    if (tree_.wants_key()) {
      fail("a key must be plain text (is this an unclosed bracket, or an unfilled template?)",
           offset(mark));
    }
  }

  Start mark_start(YAML::anchor_t anchor, const std::string& tag) {
    return {anchor, tag, tree_.budget().values(), tree_.budget().text_bytes()};
  }

  void open(Value container, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    begin_value(mark);
    const std::size_t begin = skip_properties(mark);
    starts_.push_back(mark_start(anchor, tag));
    starts_.back().bracketed = style == YAML::EmitterStyle::Flow;
    end_ = std::min(begin + (starts_.back().bracketed ? 1 : 0), text_.size());
    tree_.open(std::move(container).at(span_of(begin, begin, source_)));
  }

  void close() {
    Start start = std::move(starts_.back());
    starts_.pop_back();
    const std::size_t next = text_.find_first_not_of(" \t\r\n,", end_);
    const bool closed =
        next != std::string_view::npos && (text_[next] == ']' || text_[next] == '}');
    if (start.bracketed && closed) end_ = next + 1;
    Value value = tree_.close(static_cast<std::uint32_t>(end_));
    if (start.bracketed && !closed) value = std::move(value).as(Form::block);
    if (value.mapping()) merge_bases(start.bases, *value.mapping());
    if (start.tag.starts_with(kObjectTag)) {
      if (tree_.depth() == 0) class_name_ = last_part(start.tag, ':');
      if (const List* arguments = value.list()) {
        const Span span = value.span();
        value = called_object(last_part(start.tag, ':'), *arguments).at(span).as(Form::block);
      }
    }
    finish(std::move(value), start);
  }

  void finish(Value value, const Start& start) {
    if (start.anchor != YAML::NullAnchor) {
      const std::size_t values = tree_.budget().values() - start.values;
      const std::size_t text_bytes = tree_.budget().text_bytes() - start.text_bytes;
      tree_.budget().spend(values, text_bytes, value.span());  // for the copy
      anchors_[start.anchor] = {value, values, text_bytes};
    }
    add(std::move(value));
  }

  void add(Value value) {
    if (starts_.empty() || !std::exchange(starts_.back().merging, false)) {
      tree_.add(std::move(value));
      return;
    }
    tree_.drop_key();
    const std::size_t at = value.span().begin;
    List bases = value.list() ? std::move(*value.list()) : List{std::move(value)};
    // Within one list, the earlier mapping wins.
    std::ranges::reverse(bases);
    for (Value& base : bases) {
      if (!base.mapping()) fail("`<<` takes only mappings", at);
      starts_.back().bases.push_back(std::move(*base.mapping()));
    }
  }

  std::string_view text_;
  std::uint8_t source_;
  TreeBuilder tree_;
  std::vector<Start> starts_;
  std::unordered_map<YAML::anchor_t, Anchored> anchors_;
  std::string class_name_;
  std::size_t end_ = 0;  // of the last node
  List documents_;
  int document_start_ = -1;
  Span second_document_;
};

std::string cause_of(const YAML::Exception& error) {
  if (error.msg == YAML::ErrorMsg::MAP_VALUE) {
    return "a `:` stands where no key can end (check this line's indent, or quote the value)";
  }
  if (error.msg == YAML::ErrorMsg::END_OF_MAP) {
    return "this line does not continue the mapping above it (check its indent and quotes)";
  }
  return printable(error.msg);
}

/// A line without a colon runs on into the next key, so yaml-cpp stumbles only there.
void blame_keyless_line(std::string_view text, std::size_t line, std::uint8_t source) {
  bool heads_a_list = false;
  while (line > 0) {
    const std::size_t end = line - 1;
    line = line_start(text, end);
    const std::string_view words = trim(text.substr(line, end - line));
    if (contains(words, ":") && !words.starts_with('#')) return;
    heads_a_list = heads_a_list || words.starts_with("- ");
    if (words.empty() || words.starts_with('#') || words.starts_with('-')) continue;
    const auto begin = static_cast<std::size_t>(words.data() - text.data());
    std::string cause = "this line is no `key: value`";
    std::string help = "give it a colon and a value, or delete it";
    if (heads_a_list) {
      cause = "this key has a list below it, but no colon";
      help = "add the colon";
    } else if (contains(words, " ")) {
      cause = "this line is loose text";
      help = "if it is a comment, start it with `#`";
    }
    throw ReadFailure(Rule::syntax_error, concat("invalid YAML: ", cause), help,
                      span_of(begin, begin + words.size(), source));
  }
}

[[noreturn]] void fail_parse(const YAML::Exception& error, std::string_view text,
                             std::uint8_t source) {
  std::size_t at = std::min(static_cast<std::size_t>(std::max(error.mark.pos, 0)), text.size());
  std::string cause = cause_of(error);
  const std::size_t line = line_start(text, at);
  const std::size_t indent = text.find_first_not_of(' ', line);
  if (indent != std::string_view::npos && text[indent] == '\t') {
    cause = "a tab indents this line, and YAML takes only spaces";
    at = indent;
  } else if (error.msg == YAML::ErrorMsg::MAP_VALUE) {
    blame_keyless_line(text, line, source);
  }
  throw ReadFailure(Rule::syntax_error, concat("invalid YAML: ", cause), {},
                    span_of(at, std::min(at + 1, text.size()), source));
}

/// PyYAML refuses these; yaml-cpp would take U+0004 for the end of the text.
void refuse_control_characters(std::string_view text, std::uint8_t source) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if ((byte < ' ' || byte == 0x7F) && !contains(kSpace, text.substr(at, 1))) {
      throw ReadFailure(Rule::syntax_error, "invalid YAML: a control character stands in the text",
                        "delete it", span_of(at, at + 1, source));
    }
  }
}

}  // namespace

YamlDocument read_yaml(std::string_view text, std::uint8_t source, Diagnostics& findings) {
  if (text.size() > limits::kYamlBytes) fail_limit("the size of the YAML text", limits::kYamlBytes);
  refuse_control_characters(text, source);
  std::string copy(text);
  // PyYAML ends a line at a lone CR; yaml-cpp does not.
  for (std::size_t at = copy.find('\r'); at != std::string::npos; at = copy.find('\r', at + 1)) {
    if (copy.compare(at, 2, "\r\n") != 0) copy[at] = '\n';
  }
  // With a mark of our own, yaml-cpp neither guesses at the encoding nor skips a second one.
  std::istringstream stream(concat("\xEF\xBB\xBF", copy));
  Handler handler(copy, source, findings);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(handler)) {
    }
  } catch (const YAML::Exception& error) {
    fail_parse(error, copy, source);
  }
  return handler.take();
}

}  // namespace trainargs
