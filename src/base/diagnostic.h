// Findings are values. Only a file that cannot be read at all throws (base/failure.h).
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/claim.h"
#include "base/edit.h"
#include "base/value.h"
#include "rule_ids.h"

namespace trainargs {

enum class Severity : std::uint8_t { note, warning, error };

/// The other side of a finding that lies between two places.
struct RelatedPlace {
  Span span;
  std::string label;  // what stands there: "the launch config's value"
};

struct Diagnostic {
  Rule rule{};
  Severity severity = Severity::error;
  std::string key{};  // dotted
  Span span{};
  std::string message{};
  std::string help{};
  std::vector<RelatedPlace> related{};
  std::vector<Edit> fix{};
  /// The rule's claim that the fix guesses nothing. The engine keeps it only if it can prove it.
  bool fix_is_safe = true;
  /// Of a file that does not parse: it holds one document after another, as a log does.
  bool several_documents = false;
  /// What the grader made the severity of. The findings of `migrate` have none.
  Claim claim{};
  /// The engine adds edits in other files, so that `fix` alone would do harm.
  bool fix_goes_further = false;
  /// What will differ once `fix` is made, and the fixed file no longer shows.
  std::string consequence{};

  Diagnostic& with_help(std::string text);
  Diagnostic& with_more_help(std::string_view text);
  /// Does nothing for a span that points nowhere, as that of a default.
  Diagnostic& with_related(const Span& place, std::string label);
  Diagnostic& with_fix(Edit edit, bool safe = true);
};

class Diagnostics {
 public:
  /// For `migrate`, and for a file that cannot be read or written; all else is graded
  /// (rules/grader.h). The reference holds until the next finding is added.
  Diagnostic& add(Severity severity, Rule rule, std::string_view key, const Span& span,
                  std::string message);
  Diagnostic& error(Rule rule, std::string_view key, const Span& span, std::string message);
  Diagnostic& warning(Rule rule, std::string_view key, const Span& span, std::string message);
  Diagnostic& note(Rule rule, std::string_view key, const Span& span, std::string message);
  void append(const Diagnostics& more);

  [[nodiscard]] std::size_t count(Severity severity) const;
  [[nodiscard]] bool has_errors() const { return count(Severity::error) > 0; }
  [[nodiscard]] bool mentions(Rule rule, std::string_view key) const;

  [[nodiscard]] const std::vector<Diagnostic>& all() const { return all_; }
  [[nodiscard]] std::vector<Diagnostic>& all() { return all_; }

 private:
  std::vector<Diagnostic> all_;
};

[[nodiscard]] std::string_view severity_name(Severity severity);

/// "parent.key", or the key alone at the top level.
[[nodiscard]] std::string dotted(std::string_view parent, std::string_view key);
/// "parent" for "parent.key".
[[nodiscard]] std::string_view top_key(std::string_view key);

}  // namespace trainargs
