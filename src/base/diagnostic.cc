#include "base/diagnostic.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace trainargs {

Diagnostic& Diagnostic::with_more_help(std::string_view text) {
  help += concat(help.empty() ? "" : "; ", text);
  return *this;
}

Diagnostic& Diagnostic::with_related(const Span& place, std::string label) {
  if (place.known) related.push_back({place, std::move(label)});
  return *this;
}

Diagnostic& Diagnostic::with_help(std::string text) {
  help = std::move(text);
  return *this;
}

Diagnostic& Diagnostic::with_fix(Edit edit, bool safe) {
  fix.push_back(std::move(edit));
  fix_is_safe = fix_is_safe && safe;
  return *this;
}

Diagnostic& Diagnostics::add(Severity severity, Rule rule, std::string_view key, const Span& span,
                             std::string message) {
  return all_.emplace_back(Diagnostic{rule, severity, std::string(key), span, std::move(message)});
}

Diagnostic& Diagnostics::error(Rule rule, std::string_view key, const Span& span,
                               std::string message) {
  return add(Severity::error, rule, key, span, std::move(message));
}

Diagnostic& Diagnostics::warning(Rule rule, std::string_view key, const Span& span,
                                 std::string message) {
  return add(Severity::warning, rule, key, span, std::move(message));
}

Diagnostic& Diagnostics::note(Rule rule, std::string_view key, const Span& span,
                              std::string message) {
  return add(Severity::note, rule, key, span, std::move(message));
}

void Diagnostics::append(const Diagnostics& more) {
  all_.insert(all_.end(), more.all_.begin(), more.all_.end());
}

std::size_t Diagnostics::count(Severity severity) const {
  return static_cast<std::size_t>(std::ranges::count(all_, severity, &Diagnostic::severity));
}

bool Diagnostics::mentions(Rule rule, std::string_view key) const {
  return std::ranges::any_of(
      all_, [&](const Diagnostic& found) { return found.rule == rule && found.key == key; });
}

std::string_view severity_name(Severity severity) {
  if (severity == Severity::error) return "error";
  return severity == Severity::warning ? "warning" : "note";
}

std::string dotted(std::string_view parent, std::string_view key) {
  return parent.empty() ? std::string(key) : concat(parent, ".", key);
}

std::string_view top_key(std::string_view key) { return key.substr(0, key.find('.')); }

}  // namespace trainargs
