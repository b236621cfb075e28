#include "report/page.h"

#include "base/json_text.h"
#include "catalog/rules.h"
#include "report/page_template.h"

namespace trainargs {

Redacted Page::render(PageRow row, const Sources& sources) {
  Mapping members{{"cells", std::move(row.cells)}};
  if (!row.diff.empty()) members.push_back({"diff", std::move(row.diff)});
  if (!row.curve.empty()) members.push_back({"curve", std::move(row.curve)});
  if (!row.settings.empty()) members.push_back({"settings", std::move(row.settings)});
  std::string text;
  append_json(text, std::move(members), true);
  return redact(std::move(text), sources);
}

void Page::add_fact(std::string_view label, std::string text) {
  if (!text.empty()) facts_.emplace_back(List{label, std::move(text)});
}

void Page::add_finding(std::string_view section, std::string_view rule, std::string_view message,
                       std::string_view help, std::string places) {
  findings_.emplace_back(Mapping{{"section", section},
                                 {"rule", rule},
                                 {"message", message},
                                 {"help", help},
                                 {"places", std::move(places)}});
}

void Page::add_findings(const Digest& digest, Severity least) {
  constexpr std::array<std::string_view, 3> kSections{"Notes", "Warnings", "Errors"};
  for (const Digest::Kind* kind : digest.kinds(least)) {
    add_finding(kSections.at(static_cast<std::size_t>(kind->severity)), name_of(kind->rule),
                kind->message, kind->help, kind->places());
  }
}

void Page::add_row(const Redacted& row) { rows_ += concat(rows_.empty() ? "" : ",\n", row.text()); }

std::string Page::html() const {
  std::string data;
  append_json(data,
              Mapping{{"title", title_},
                      {"facts", facts_},
                      {"findings", findings_},
                      {"columns", columns_},
                      {"usual", usual_}},
              true);
  data.insert(data.size() - 1, concat(", \"rows\": [", rows_, "]"));
  std::string page(kPageHead);
  // Without a `<`, no text can end the element that holds the data.
  for (const char c : data)
    page += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return page += kPageTail;
}

}  // namespace trainargs
