// Reads bytes in process, as the program would.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sandbox.h"
#include "syntax/document.h"

namespace trainargs {

struct ReadResult {
  ReadResult(std::string_view name, std::string_view bytes)
      : document(read_document(name, bytes, sources, findings)) {}

  /// The tree; the test ends if the file was refused.
  [[nodiscard]] const Value& root() const;
  /// The member at a dotted path; the test ends if there is none.
  [[nodiscard]] const Value& at(std::string_view path) const;
  /// The tree on one line, which tells 3 from 3.0 and shows the order of keys.
  [[nodiscard]] std::string line() const { return json_line(root()); }
  [[nodiscard]] std::string line(std::string_view path) const { return json_line(at(path)); }
  [[nodiscard]] std::string source_of(std::string_view path) const;
  /// "LINE:COLUMN" of the last finding.
  [[nodiscard]] std::string position() const;
  /// Checks that the file was refused under `rule`, in a message with `words` in it.
  void check_refused(Rule rule, std::string_view words = {}) const;

  Sources sources;
  Diagnostics findings;
  std::optional<Document> document;
};

/// The bytes of a file in testdata/readers.
[[nodiscard]] std::string reader_fixture(std::string_view name);
[[nodiscard]] std::string repeated(std::string_view text, std::size_t times);
[[nodiscard]] std::string little_endian(std::size_t number, std::size_t size);
/// The opcode that pushes a string.
[[nodiscard]] std::string pickled(std::string_view text);
/// A pickle of the dict {"x": ...}, whose value `opcodes` leave on the stack.
[[nodiscard]] std::string pickled_member(std::string_view opcodes);
/// An archive in which `copies` deflated entries hold `content`.
[[nodiscard]] std::string zip_of(std::string_view name, std::string_view content,
                                 std::size_t copies = 1);

}  // namespace trainargs
