#include "report/replacement_report.h"

#include "base/text.h"

namespace trainargs {

std::string_view name_of(PickleFate fate) {
  constexpr std::array<std::string_view, kPickleFateCount> kNames{"deleted", "would-delete",
                                                                  "kept"};
  return kNames.at(static_cast<std::size_t>(fate));
}

std::string summary_text(const FateCounts& counts) {
  std::vector<std::string> parts;
  std::size_t total = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    total += counts.at(i);
    if (counts.at(i) > 0)
      parts.push_back(
          concat(std::to_string(counts.at(i)), " ", name_of(static_cast<PickleFate>(i))));
  }
  return total == 0 ? "" : concat(count_of(total, "pickle"), ": ", join(parts, ", "), "\n");
}

Value summary_value(const FateCounts& counts) {
  Mapping summary;
  for (std::size_t i = 0; i < counts.size(); ++i)
    summary.push_back(
        {name_of(static_cast<PickleFate>(i)), static_cast<std::int64_t>(counts.at(i))});
  return summary;
}

}  // namespace trainargs
