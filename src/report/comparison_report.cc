#include "report/comparison_report.h"

#include <algorithm>

#include "report/comparison_text.h"

namespace trainargs {
namespace {

/// As a member of a list at this depth of a JSON document.
Redacted list_item(const Value& value, std::size_t depth) {
  const std::string document = json_document(value, true);
  std::string text;
  for (const std::string_view line : split(document, "\n"))
    text.append("\n").append(2 * depth, ' ').append(line);
  return redact(std::move(text));
}

void write_difference(const Setting& setting, std::size_t runs, const Output& output) {
  constexpr std::size_t kDepth = 4;
  const Redacted comma = redact(",");
  const Redacted null = list_item({}, kDepth);
  std::vector<Redacted> items;
  items.reserve(setting.values.size());
  for (const Value& value : setting.values) items.push_back(list_item(value, kDepth));
  Redacted text = redact(concat("\n    {\n      \"key\": ", json_line(setting.key),
                                setting.is_unknown() ? ",\n      \"unknown\": true" : "",
                                ",\n      \"values\": ["));
  auto use = setting.uses.begin();
  for (std::size_t run = 0; run < runs; ++run) {
    if (run > 0) text += comma;
    text += use != setting.uses.end() && use->run == run ? items[use++->value] : null;
  }
  output(text += redact("\n      ]\n    }"));
}

/// It has a value for each run and setting, so only one setting's are held at a time.
void write_comparison_json(const ComparedRuns& runs, const Output& output) {
  List devices;
  List batch_sizes;
  for (const RunSize& size : runs.sizes) {
    devices.push_back(size.devices_value());
    batch_sizes.push_back(size.effective_value());
  }
  std::string head = json_document(Mapping{{"report_version", kReportVersion},
                                           {"release", name_of(runs.release)},
                                           {"runs", List(runs.labels.begin(), runs.labels.end())},
                                           {"devices", std::move(devices)},
                                           {"effective_batch_sizes", std::move(batch_sizes)},
                                           {"differences", List()}});
  head.resize(head.rfind(']'));
  output(redact(std::move(head)));
  for (const Setting& setting : runs.differences) {
    if (&setting != runs.differences.data()) output(redact(","));
    write_difference(setting, runs.labels.size(), output);
  }
  output(redact(runs.differences.empty() ? "]\n}\n" : "\n  ]\n}\n"));
}

/// The effective batch size and the devices, which are no settings and count as no difference.
std::vector<Setting> size_rows(const ComparedRuns& runs) {
  SettingsTable table;
  for (const RunSize& size : runs.sizes) {
    Mapping known;
    if (size.batch) known.push_back({"(effective batch size)", size.effective_value()});
    if (size.devices) known.push_back({"(devices)", size.devices_value()});
    table.add(std::move(known));
  }
  std::vector<Setting> rows = std::move(table).all();
  // Equal settings need no table, unless the machines made other batches of them.
  std::erase_if(rows, [&](const Setting& row) {
    return row.values.size() == 1 && (runs.differences.empty() || row.key == "(devices)");
  });
  return rows;
}

std::string verdict(const std::vector<Setting>& settings) {
  if (settings.empty()) return "no differences";
  const auto unknown =
      static_cast<std::size_t>(std::ranges::count_if(settings, &Setting::is_unknown));
  std::vector<std::string> parts;
  if (unknown < settings.size()) parts.push_back(count_of(settings.size() - unknown, "difference"));
  if (unknown > 0) parts.push_back(concat(count_of(unknown, "setting"), " not compared"));
  return join(parts, " and ");
}

}  // namespace

std::string compared_text(const Value& value) {
  constexpr std::size_t kLongest = 100;
  if (!value.unknown()) return brief(value);
  return concat("<unknown: ", printable(shortened(value.unknown()->label, kLongest)), ">");
}

void write_comparison(const ComparedRuns& runs, const Style& style, std::size_t width,
                      const Output& output) {
  if (style.format == Format::json) return write_comparison_json(runs, output);
  const std::vector<Setting> sizes = size_rows(runs);
  std::vector<ShownSetting> shown;
  shown.reserve(sizes.size() + runs.differences.size());
  for (const Setting& setting : sizes) shown.emplace_back(setting);
  for (const Setting& setting : runs.differences) shown.emplace_back(setting);
  const ComparisonText text{runs.labels, shown, sizes.size(), style, width, output};
  if (!shown.empty() && !write_grid(text)) write_summary(text);
  output(redact(
      concat(verdict(runs.differences), ", as of Transformers ", name_of(runs.release), "\n")));
}

}  // namespace trainargs
