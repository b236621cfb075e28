// Diagnostics in each output format. Whatever came from a file is escaped for that format.
#pragma once

#include <optional>
#include <string>

#include "base/diagnostic.h"
#include "base/source.h"
#include "report/style.h"

namespace trainargs {

/// Writes the findings of one input. Its excerpts show no secret.
class FindingWriter {
 public:
  FindingWriter(const Sources& sources, const Diagnostics& findings);

  /// Place, message, excerpt and help, for those at least as grave as `least`.
  void text(std::string& out, const Style& style, Severity least = Severity::note);
  void github(std::string& out);
  void markdown(std::string& out);
  /// A JSON list.
  void json(std::string& out);
  /// SARIF results, with commas between.
  void sarif(std::string& out);

 private:
  [[nodiscard]] const std::string& path(const Span& span) const;
  [[nodiscard]] std::optional<Position> position(const Span& span);
  [[nodiscard]] std::string place(const Span& span);
  /// The message with its help and its other places, for formats that have one text for all.
  [[nodiscard]] std::string in_one_line(const Diagnostic& finding);
  void excerpt(std::string& out, const Span& span, Severity severity, const Style& style);
  void add_position(Mapping& members, const Span& span);
  [[nodiscard]] Mapping sarif_location(const Span& span);
  [[nodiscard]] Value sarif_fix(const Diagnostic& finding);

  const Sources& sources_;
  const Diagnostics& findings_;
  std::vector<Locator> locators_;
  std::vector<std::string> masked_;  // each filled when first needed
};

/// What goes before and after the results of a SARIF log.
[[nodiscard]] std::string sarif_head(std::string_view version);
inline constexpr std::string_view kSarifTail = "]}]}\n";

}  // namespace trainargs
