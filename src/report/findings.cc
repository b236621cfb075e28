#include "report/findings.h"

#include <algorithm>

#include "catalog/rules.h"
#include "value/json_text.h"
#include "value/secrets.h"
#include "value/utf8.h"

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

std::string with_help(const Diagnostic& finding) {
  return finding.help.empty() ? finding.message : concat(finding.message, " (", finding.help, ")");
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
std::string with_cell(const std::optional<Position>& at, const Diagnostic& finding) {
  if (!at || !at->cell) return with_help(finding);
  return concat("cell ", std::to_string(at->cell->number), ", line ", std::to_string(at->line),
                ": ", with_help(finding));
}

Value count_value(std::size_t count) { return static_cast<std::int64_t>(count); }

}  // namespace

std::string sarif_head(std::string_view version) {
  List rules;
  for (const RuleInfo& rule : kRules) {
    rules.emplace_back(
        Mapping{{"id", rule.name}, {"fullDescription", Mapping{{"text", rule.text}}}});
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

const std::string& FindingWriter::path(const Diagnostic& finding) const {
  return sources_.at(finding.span.source).path;
}

std::optional<Position> FindingWriter::position(const Diagnostic& finding) {
  if (!finding.span.known || sources_.at(finding.span.source).text.empty()) return std::nullopt;
  return locators_[finding.span.source].locate(finding.span.begin);
}

std::string FindingWriter::place(const Diagnostic& finding) {
  const std::optional<Position> at = position(finding);
  if (!at) return path(finding);
  return concat(path(finding), at->cell ? concat(":cell ", std::to_string(at->cell->number)) : "",
                ":", std::to_string(at->line), ":", std::to_string(at->column));
}

void FindingWriter::excerpt(std::string& out, const Diagnostic& finding, const Style& style) {
  constexpr std::size_t kContext = 60;
  const std::optional<Position> at = position(finding);
  if (!at || at->line_begin == at->line_end) return;
  std::string& safe = masked_[finding.span.source];
  if (safe.empty()) safe = masked(sources_[finding.span.source]);
  const std::string_view text = safe;
  const std::size_t begin = std::min<std::size_t>(finding.span.begin, at->line_end);
  const std::size_t end = std::min({std::size_t{finding.span.end}, at->line_end, begin + kContext});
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
                style.paint(finding.severity, std::string(std::max<std::size_t>(width, 1), '^')),
                "\n");
}

void FindingWriter::text(std::string& out, const Style& style, Severity least) {
  for (const Diagnostic& finding : findings_.all()) {
    if (finding.severity < least) continue;
    out += concat(style.bold(printable(place(finding))), ": ",
                  style.paint(finding.severity, concat(severity_name(finding.severity), "[",
                                                       name_of(finding.rule), "]")),
                  ": ", printable(finding.message), "\n");
    excerpt(out, finding, style);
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
        " file=", percent_encoded(printable(path(finding)), in_property));
    if (const std::optional<Position> at = position(finding)) {
      out += concat(",line=", std::to_string(in_file(*at).line),
                    ",col=", std::to_string(in_file(*at).column));
    }
    out += concat(
        ",title=", name_of(finding.rule),
        "::", percent_encoded(printable(with_cell(position(finding), finding)), in_message), "\n");
  }
}

void FindingWriter::markdown(std::string& out) {
  for (const Diagnostic& finding : findings_.all()) {
    out += concat("- **", severity_name(finding.severity), "** `", name_of(finding.rule), "` ",
                  markdown_text(place(finding)), ": ", markdown_text(with_help(finding)), "\n");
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
    if (finding.span.source != 0) members.push_back({"file", path(finding)});
    if (const std::optional<Position> at = position(finding)) {
      if (at->cell) members.push_back({"cell", count_value(at->cell->number)});
      members.insert(members.end(),
                     {{"line", count_value(at->line)}, {"column", count_value(at->column)}});
    }
    if (!finding.fix.empty()) members.push_back({"fix", finding.fix_is_safe ? "safe" : "unsafe"});
    all.emplace_back(std::move(members));
  }
  append_json(out, std::move(all));
}

void FindingWriter::sarif(std::string& out) {
  const auto in_uri = [](char c) {
    return is_word_character(c) || c == '/' || c == '.' || c == '-';
  };
  for (const Diagnostic& finding : findings_.all()) {
    Mapping location{
        {"artifactLocation", Mapping{{"uri", percent_encoded(path(finding), in_uri)}}}};
    if (const std::optional<Position> at = position(finding)) {
      location.push_back({"region", Mapping{{"startLine", count_value(in_file(*at).line)},
                                            {"startColumn", count_value(in_file(*at).column)}}});
    }
    // In a SARIF message, square brackets make a link and braces a placeholder.
    std::string message;
    for (const char c : printable(with_cell(position(finding), finding))) {
      if (c == '[' || c == ']') message += '\\';
      message.append(c == '{' || c == '}' ? 2 : 1, c);
    }
    if (&finding != findings_.all().data()) out += ",\n";
    append_json(out,
                Mapping{{"ruleId", name_of(finding.rule)},
                        {"level", severity_name(finding.severity)},
                        {"message", Mapping{{"text", message}}},
                        {"locations", List{Mapping{{"physicalLocation", std::move(location)}}}}});
  }
}

}  // namespace trainargs
