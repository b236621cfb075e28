// What `upgrade` prints: what was changed, what will train differently, and what is left.
#pragma once

#include <string>
#include <vector>

#include "engine/upgrade.h"
#include "report/style.h"

namespace trainargs {

/// One thing that is said of one or more places. No text holds a secret.
struct UpgradeItem {
  std::string rule;
  std::string message;
  std::string help;
  std::vector<std::string> places{};
  std::string fix{};  // "unsafe" if `--unsafe-fixes` would make one
};

struct UpgradeSummary {
  std::string from;
  std::string to;
  std::size_t files = 0;  // that changed
  std::vector<UpgradeItem> changed{};
  std::vector<UpgradeItem> different{};
  std::vector<UpgradeItem> left{};
  std::string reachable{};  // as `--to` takes it

  [[nodiscard]] static UpgradeSummary of(const Upgrade& upgrade);
};

[[nodiscard]] std::string upgrade_page(const Upgrade& upgrade, const UpgradeSummary& summary);

/// Text, Markdown or JSON.
[[nodiscard]] std::string upgrade_report(const UpgradeSummary& summary, const Style& style);

}  // namespace trainargs
