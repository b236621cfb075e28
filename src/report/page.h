// The report as one page that fetches nothing. Its script (page.html) sets all data as text.
#pragma once

#include <string>
#include <vector>

#include "base/value.h"
#include "report/digest.h"
#include "secrets/redacted.h"

namespace trainargs {

struct PageRow {
  List cells;
  std::string diff{};  // shown when the row is opened
  List curve{};        // steps and losses, in turn
  Mapping settings{};  // where they differ from the page's usual ones
};

class Page {
 public:
  Page(std::string title, List columns) : title_(std::move(title)), columns_(std::move(columns)) {}

  /// Safe on any thread.
  [[nodiscard]] static Redacted render(PageRow row, const Sources& sources = {});

  void add_fact(std::string_view label, std::string text);
  void add_finding(std::string_view section, std::string_view rule, std::string_view message,
                   std::string_view help, std::string places);
  void add_findings(const Digest& digest, Severity least);
  void add_row(const Redacted& row);
  /// With these, rows can be chosen and compared.
  void set_usual_settings(Mapping settings) { usual_ = std::move(settings); }

  [[nodiscard]] std::string html() const;

 private:
  std::string title_;
  List columns_;
  List facts_;
  List findings_;
  std::string rows_;
  Value usual_;
};

}  // namespace trainargs
