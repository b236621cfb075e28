// Feeds bytes to the reader that TRAINARGS_FUZZED_NAME selects, and checks what must always hold.
#include <cstdint>

#include "base/json_text.h"
#include "claims.h"
#include "secrets/secrets.h"
#include "syntax/document.h"
#include "syntax/json/json.h"

#ifndef TRAINARGS_FUZZED_NAME
#define TRAINARGS_FUZZED_NAME "input"  // the content decides
#endif

namespace trainargs {
namespace {

void check_spans(const Value& value, std::string_view text) {
  check_span(value.span(), text);
  if (const List* list = value.list()) {
    for (const Value& item : *list) check_spans(item, text);
  } else if (const Mapping* mapping = value.mapping()) {
    for (const Entry& entry : *mapping) {
      check_span(entry.key_span, text);
      check_spans(entry.value, text);
    }
  }
}

void check_words(const std::vector<Word>& words, std::string_view text) {
  for (const Word& word : words) {
    check_span(word.span, text);
    check_span(word.span_of_part(0, word.text.size()), text);
  }
}

void check_document(const Document& document, std::string_view text) {
  check_spans(document.root, text);
  const Value again = read_inner_json(json_document(document.root));
  require(holds_unknown(document.root) || again == document.root, "the tree survives as JSON");
  for (const CommandLine& line : document.commands) {
    check_span(line.span, text);
    check_words(line.positionals, text);
    for (const Flag& flag : line.flags) {
      check_span(flag.name_span, text);
      check_words(flag.words, text);
    }
  }
}

void check_input(std::string_view bytes) {
  Sources sources;
  Diagnostics findings;
  const std::optional<Document> document =
      read_document(TRAINARGS_FUZZED_NAME, bytes, sources, findings);
  const std::string_view text = sources[0].text;
  require(masked(text).size() == text.size(), "masking keeps offsets");
  Locator locator(text);
  for (const Diagnostic& finding : findings.all()) {
    require(locator.locate(finding.span.begin).line > 0, "a finding has a line");
  }
  if (document) {
    check_document(*document, text);
  } else {
    require(findings.all().back().severity == Severity::error, "a refusal has a cause");
  }
}

}  // namespace
}  // namespace trainargs

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  trainargs::check_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
