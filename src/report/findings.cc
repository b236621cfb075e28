#include "report/findings.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/utf8.h"
#include "catalog/rules.h"
#include "secrets/secrets.h"
#include "syntax/editor.h"

namespace trainargs {
namespace {

std::string percent_encoded(std::string_view text, bool (*is_plain)(char)) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_plain(c)) {
      out += c;
    } else {
      out += {'%', kDigits[byte >> 4U], kDigits[byte & 0xFU]};
    }
  }
  return out;
}

/// In a SARIF message, square brackets make a link and braces a placeholder.
Value sarif_message(std::string_view text) {
  std::string message;
  for (const char c : printable(text)) {
    if (c == '[' || c == ']') message += '\\';
    message.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return Mapping{{"text", std::move(message)}};
}

/// Tabs become spaces, so that the carets line up.
std::string shown(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '\t', ' ');
  return printable(spaced);
}

/// Tools that annotate a file know a notebook only as JSON. A cell's list of lines opens on a line
/// of its own, unless it is all on one.
Position in_file(const Position& at) {
  if (!at.cell) return at;
  return {std::min<std::size_t>(at.cell->first_line + at.line, at.cell->last_line), 1};
}

/// The message, after the cell and line that `in_file` loses.
std::string with_cell(const std::optional<Position>& at, std::string message) {
  if (!at || !at->cell) return message;
  return concat("cell ", std::to_string(at->cell->number), ", line ", std::to_string(at->line),
                ": ", message);
}

/// GitHub finds a file only by its path from the repository's root.
Mapping sarif_artifact(std::string_view path) {
  const auto in_uri = [](char c) {
    return is_word_character(c) || c == '/' || c == '.' || c == '-';
  };
  while (path.starts_with("./")) path.remove_prefix(2);
  const std::string uri = percent_encoded(path, in_uri);
  if (path.starts_with('/')) return {{"uri", "file://" + uri}};
  return {{"uri", uri}, {"uriBaseId", "%SRCROOT%"}};
}

Value count_value(std::size_t count) { return static_cast<std::int64_t>(count); }

}  // namespace

std::string sarif_head(std::string_view version) {
  List rules;
  for (const RuleInfo& rule : kRules) {
    std::string text(rule.text);
    std::ranges::replace(text, '\n', ' ');
    const std::string sentence = text.substr(0, std::min(text.find(". "), text.size() - 1) + 1);
    rules.emplace_back(Mapping{{"id", rule.name},
                               {"shortDescription", Mapping{{"text", sentence}}},
                               {"fullDescription", Mapping{{"text", rule.text}}},
                               {"help", Mapping{{"text", rule.text}, {"markdown", rule.text}}}});
  }
  const Value driver =
      Mapping{{"name", "trainargs"}, {"version", version}, {"rules", std::move(rules)}};
  return concat(
      R"({"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", )",
      R"("runs": [{"tool": {"driver": )", json_line(driver),
      R"(}, "columnKind": "unicodeCodePoints", "results": [)");
}

FindingWriter::FindingWriter(const Sources& sources, const Diagnostics& findings)
    : sources_(sources), findings_(findings) {
  if (findings.all().empty()) return;
  for (const Source& source : sources) locators_.emplace_back(source);
  masked_.resize(sources.size());
}

const std::string& FindingWriter::path(const Span& span) const {
  return sources_.at(span.source).path;
}

std::optional<Position> FindingWriter::position(const Span& span) {
  if (!span.known || sources_.at(span.source).text.empty()) return std::nullopt;
  return locators_[span.source].locate(span.begin);
}

std::string FindingWriter::place(const Span& span) {
  const std::optional<Position> at = position(span);
  if (!at) return path(span);
  return concat(path(span), at->cell ? concat(":cell ", std::to_string(at->cell->number)) : "", ":",
                std::to_string(at->line), ":", std::to_string(at->column));
}

void FindingWriter::excerpt(std::string& out, const Span& span, Severity severity,
                            const Style& style) {
  constexpr std::size_t kContext = 60;
  const std::optional<Position> at = position(span);
  if (!at || at->line_begin == at->line_end) return;
  std::string& safe = masked_[span.source];
  if (safe.empty()) safe = masked(sources_[span.source]);
  const std::string_view text = safe;
  const std::size_t begin = std::min<std::size_t>(span.begin, at->line_end);
  const std::size_t end = std::min({std::size_t{span.end}, at->line_end, begin + kContext});
  // A file may be one long line.
  std::size_t from = begin - std::min(begin - at->line_begin, kContext);
  while (from < begin && !first_code_point(text.substr(from)).valid) ++from;
  const std::string before =
      concat(from > at->line_begin ? "..." : "", shown(text.substr(from, begin - from)));
  const std::string rest = shown(shortened(text.substr(begin, at->line_end - begin), 2 * kContext));
  const std::size_t width =
      count_code_points(shown(text.substr(begin, std::max(begin, end) - begin)));
  const std::string number = std::to_string(at->line);
  out += concat("  ", number, " | ", before, rest, "\n  ", std::string(number.size(), ' '), " | ",
                std::string(count_code_points(before), ' '),
                style.paint(severity, std::string(std::max<std::size_t>(width, 1), '^')), "\n");
}

std::string FindingWriter::in_one_line(const Diagnostic& finding) {
  std::string line = finding.message;
  for (const RelatedPlace& other : finding.related)
    line += concat("; see ", other.label, " at ", place(other.span));
  return finding.help.empty() ? line : concat(line, " (", finding.help, ")");
}

void FindingWriter::add_position(Mapping& members, const Span& span) {
  const std::optional<Position> at = position(span);
  if (!at) return;
  if (at->cell) members.push_back({"cell", count_value(at->cell->number)});
  members.insert(members.end(),
                 {{"line", count_value(at->line)}, {"column", count_value(at->column)}});
}

Mapping FindingWriter::sarif_location(const Span& span) {
  Mapping location{{"artifactLocation", sarif_artifact(path(span))}};
  if (const std::optional<Position> at = position(span)) {
    location.push_back({"region", Mapping{{"startLine", count_value(in_file(*at).line)},
                                          {"startColumn", count_value(in_file(*at).column)}}});
  }
  return {{"physicalLocation", std::move(location)}};
}

void FindingWriter::text(std::string& out, const Style& style, Severity least) {
  for (const Diagnostic& finding : findings_.all()) {
    if (finding.severity < least) continue;
    out += concat(style.bold(printable(place(finding.span))), ": ",
                  style.paint(finding.severity, concat(severity_name(finding.severity), "[",
                                                       name_of(finding.rule), "]")),
                  ": ", printable(finding.message), "\n");
    if (style.format == Format::concise) continue;
    excerpt(out, finding.span, finding.severity, style);
    for (const RelatedPlace& other : finding.related) {
      out += concat("  ", style.bold(printable(place(other.span))), ": ", printable(other.label),
                    "\n");
      excerpt(out, other.span, Severity::note, style);
    }
    if (!finding.help.empty())
      out += concat("  ", style.bold("help"), ": ", printable(finding.help), "\n");
  }
}

void FindingWriter::github(std::string& out) {
  const auto in_message = [](char c) { return c != '%'; };
  const auto in_property = [](char c) { return c != '%' && c != ':' && c != ','; };
  for (const Diagnostic& finding : findings_.all()) {
    out += concat(
        "::", finding.severity == Severity::note ? "notice" : severity_name(finding.severity),
        " file=", percent_encoded(printable(path(finding.span)), in_property));
    if (const std::optional<Position> at = position(finding.span)) {
      out += concat(",line=", std::to_string(in_file(*at).line),
                    ",col=", std::to_string(in_file(*at).column));
    }
    out +=
        concat(",title=", name_of(finding.rule), "::",
               percent_encoded(printable(with_cell(position(finding.span), in_one_line(finding))),
                               in_message),
               "\n");
  }
}

void FindingWriter::markdown(std::string& out) {
  for (const Diagnostic& finding : findings_.all()) {
    out +=
        concat("- **", severity_name(finding.severity), "** `", name_of(finding.rule), "` ",
               markdown_text(place(finding.span)), ": ", markdown_text(in_one_line(finding)), "\n");
  }
}

void FindingWriter::json(std::string& out) {
  List all;
  for (const Diagnostic& finding : findings_.all()) {
    Mapping members{{"rule", name_of(finding.rule)},
                    {"severity", severity_name(finding.severity)},
                    {"key", finding.key.empty() ? Value() : Value(finding.key)},
                    {"message", finding.message}};
    if (!finding.help.empty()) members.push_back({"help", finding.help});
    if (finding.span.source != 0) members.push_back({"file", path(finding.span)});
    add_position(members, finding.span);
    List related;
    for (const RelatedPlace& other : finding.related) {
      Mapping told{{"message", other.label}, {"file", path(other.span)}};
      add_position(told, other.span);
      related.emplace_back(std::move(told));
    }
    if (!related.empty()) members.push_back({"related", std::move(related)});
    if (!finding.fix.empty()) members.push_back({"fix", finding.fix_is_safe ? "safe" : "unsafe"});
    all.emplace_back(std::move(members));
  }
  append_json(out, std::move(all));
}

/// Null unless the fix is safe, and whole within one plain file.
Value FindingWriter::sarif_fix(const Diagnostic& finding) {
  if (finding.fix.empty() || !finding.fix_is_safe || finding.fix_goes_further) return {};
  const std::uint8_t index = finding.fix[0].span().source;
  const Source& source = sources_.at(index);
  if (source.notebook || std::ranges::any_of(finding.fix, [&](const Edit& edit) {
        return !edit.file.empty() || edit.span().source != index;
      }))
    return {};
  List replacements;
  for (const Splice& splice : splices_for(source, finding.fix)) {
    const Position from = locators_[index].locate(splice.begin);
    const Position to = locators_[index].locate(splice.end);
    const Mapping region{{"startLine", count_value(from.line)},
                         {"startColumn", count_value(from.column)},
                         {"endLine", count_value(to.line)},
                         {"endColumn", count_value(to.column)}};
    replacements.emplace_back(
        Mapping{{"deletedRegion", region}, {"insertedContent", Mapping{{"text", splice.text}}}});
  }
  if (replacements.empty()) return {};
  const Mapping change{{"artifactLocation", sarif_artifact(source.path)},
                       {"replacements", std::move(replacements)}};
  return Mapping{
      {"description", sarif_message(finding.help.empty() ? finding.message : finding.help)},
      {"artifactChanges", List{change}}};
}

void FindingWriter::sarif(std::string& out) {
  for (const Diagnostic& finding : findings_.all()) {
    Mapping result{
        {"ruleId", name_of(finding.rule)},
        {"level", severity_name(finding.severity)},
        {"message", sarif_message(with_cell(position(finding.span), in_one_line(finding)))},
        {"locations", List{sarif_location(finding.span)}}};
    List related;
    for (const RelatedPlace& other : finding.related) {
      Mapping location = sarif_location(other.span);
      location.insert(location.end(), {{"id", count_value(related.size())},
                                       {"message", sarif_message(other.label)}});
      related.emplace_back(std::move(location));
    }
    if (!related.empty()) result.push_back({"relatedLocations", std::move(related)});
    if (Value fix = sarif_fix(finding); !fix.is_null())
      result.push_back({"fixes", List{std::move(fix)}});
    if (&finding != findings_.all().data()) out += ",\n";
    append_json(out, std::move(result));
  }
}

}  // namespace trainargs
