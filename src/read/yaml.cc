#include "read/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>

#include "read/limits.h"
#include "read/numbers.h"
#include "read/tree_builder.h"
#include "read/yaml_scalar.h"
#include "value/text.h"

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
  return below + 1;
}

/// Applies `<<`: the mapping's own keys win over merged ones, and earlier merged ones over later.
void apply_merge_key(Mapping& mapping) {
  const auto merge = std::ranges::find(mapping, "<<", &Entry::key);
  if (merge == mapping.end()) return;
  List bases =
      merge->value.list() ? std::move(*merge->value.list()) : List{std::move(merge->value)};
  const Span where = merge->key_span;
  mapping.erase(merge);
  Mapping merged;
  for (auto base = bases.rbegin(); base != bases.rend(); ++base) {
    if (!base->mapping()) {
      throw ReadFailure(Rule::syntax_error, "invalid YAML: `<<` takes only mappings", {}, where);
    }
    std::ranges::move(*base->mapping(), std::back_inserter(merged));
  }
  std::ranges::move(mapping, std::back_inserter(merged));
  merge_duplicates(merged);
  mapping = std::move(merged);
}

Value tagged_scalar(std::string_view tag, const std::string& text) {
  if (tag == "?") return resolve_plain_scalar(text);
  if (tag == "!") return text;
  if (!tag.starts_with(kCoreTag)) return Gap{Gap::Kind::expansion, concat(tag, " ", text)};
  tag.remove_prefix(kCoreTag.size());
  if (tag.starts_with("python/")) return Gap{Gap::Kind::object, std::string(last_part(tag, ':'))};
  if (const std::optional<double> real = parse_float(text); real && tag == "float") return *real;
  return among({"int", "float", "bool", "null"}, tag) ? resolve_plain_scalar(text) : Value(text);
}

class Handler : public YAML::EventHandler {
 public:
  Handler(std::string_view text, std::uint8_t source, Diagnostics& findings)
      : text_(text), source_(source), tree_(findings) {}

  YamlDocument take() { return {tree_.take_root(), std::move(class_name_)}; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::size_t begin = skip_properties(mark);
    for (const std::string_view word : {"~", "null", "Null", "NULL"}) {
      if (text_.substr(begin).starts_with(word) && (tree_.wants_key() || on_last_line(begin))) {
        OnScalar(mark, "?", anchor, std::string(word));
        return;
      }
    }
    // An empty document, such as a closing "---", is harmless. But a stray "," gives them for ever.
    if (documents_ > 1 && tree_.depth() == 0 && trim(text_.substr(begin)).empty()) return;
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
    require_depth(tree_.depth() + height(anchored.value) - 1, span);
    tree_.add(Value(anchored.value).at(span));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Span span = scalar_span(skip_properties(mark), text);
    if (tree_.wants_key()) {
      if (span.form == Form::quoted)
        span = span_of(span.begin + 1, span.end - 1, source_, span.form);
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
    if (documents_ > 1) {
      throw ReadFailure(Rule::syntax_error, std::string(kSeveralDocuments),
                        "a config is a single document",
                        span_of(offset(mark), offset(mark) + 1, source_));
    }
    if (tree_.wants_key())
      fail("a key must be plain text (is this an unfilled template?)", offset(mark));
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
    const Start start = std::move(starts_.back());
    starts_.pop_back();
    const std::size_t next = text_.find_first_not_of(" \t\r\n,", end_);
    const bool closed =
        next != std::string_view::npos && (text_[next] == ']' || text_[next] == '}');
    if (start.bracketed && closed) end_ = next + 1;
    Value value = tree_.close(static_cast<std::uint32_t>(end_));
    if (start.bracketed && !closed) value = std::move(value).as(Form::block);
    if (value.mapping()) apply_merge_key(*value.mapping());
    if (start.tag.starts_with(kObjectTag)) {
      if (tree_.depth() == 0) class_name_ = last_part(start.tag, ':');
      // yaml.dump writes an enum member as a call with its value.
      if (value.list() && value.list()->size() == 1) value = Value(value.list()->front());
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
    tree_.add(std::move(value));
  }

  std::string_view text_;
  std::uint8_t source_;
  TreeBuilder tree_;
  std::vector<Start> starts_;
  std::unordered_map<YAML::anchor_t, Anchored> anchors_;
  std::string class_name_;
  std::size_t end_ = 0;  // of the last node
  int documents_ = 0;
};

std::string cause_of(const YAML::Exception& error, std::string_view line) {
  if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
    return "a tab indents this line, and YAML takes only spaces";
  }
  if (error.msg == YAML::ErrorMsg::MAP_VALUE) {
    return "a `:` stands where no key can end (check the indent and the colon of the line above, "
           "or "
           "quote the value)";
  }
  if (error.msg == YAML::ErrorMsg::END_OF_MAP) {
    return "this line does not continue the mapping above it (check its indent and quotes)";
  }
  return error.msg;
}

}  // namespace

YamlDocument read_yaml(std::string_view text, std::uint8_t source, Diagnostics& findings) {
  if (text.size() > limits::kYamlBytes) fail_limit("the size of the YAML text", limits::kYamlBytes);
  std::string copy(text);
  // PyYAML ends a line at a lone CR; yaml-cpp does not.
  for (std::size_t at = copy.find('\r'); at != std::string::npos; at = copy.find('\r', at + 1)) {
    if (copy.compare(at, 2, "\r\n") != 0) copy[at] = '\n';
  }
  std::istringstream stream(copy);
  Handler handler(copy, source, findings);
  try {
    YAML::Parser parser(stream);
    if (parser.HandleNextDocument(handler)) parser.HandleNextDocument(handler);
  } catch (const YAML::Exception& error) {
    const std::size_t at =
        std::min(static_cast<std::size_t>(std::max(error.mark.pos, 0)), text.size());
    const std::size_t line = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    throw ReadFailure(Rule::syntax_error,
                      concat("invalid YAML: ", cause_of(error, text.substr(line))), {},
                      span_of(at, at + 1, source));
  }
  return handler.take();
}

}  // namespace trainargs
