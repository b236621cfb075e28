#include "report/migration_report.h"

#include <algorithm>
#include <set>

#include "base/json_text.h"
#include "base/utf8.h"
#include "report/findings.h"

namespace trainargs {
namespace {

using Facts = std::vector<std::pair<std::string_view, std::string>>;

constexpr std::array kUnlisted{Action::same_as_default, Action::derived, Action::runtime};

std::string machine_text(const Machine& machine) {
  std::vector<std::string> parts;
  if (machine.devices)
    parts.push_back(count_of(static_cast<std::size_t>(*machine.devices), "device"));
  if (machine.effective_batch_size)
    parts.push_back(concat("effective batch size ", std::to_string(*machine.effective_batch_size)));
  if (!among({"", "NO"}, machine.distributed_type))
    parts.push_back(concat("distributed type ", machine.distributed_type));
  return join(parts, ", ");
}

Facts facts_of(const Migration& migration) {
  Facts facts;
  if (!migration.class_name.empty()) {
    facts.emplace_back("class",
                       migration.subclass_versions.empty()
                           ? migration.class_name
                           : concat(migration.class_name, " (", migration.subclass_versions, ")"));
  }
  if (migration.target) {
    facts.emplace_back(
        "source", concat(describe(migration.source_releases), " (",
                         migration.evidence == "assumed" ? "" : "by ", migration.evidence, ")"));
    const std::string libraries = describe(migration.target_libraries);
    const bool is_news = migration.target_libraries != migration.source_libraries;
    facts.emplace_back("target", concat(name_of(*migration.target),
                                        is_news && !libraries.empty() ? ", " + libraries : ""));
  }
  if (std::string machine = machine_text(migration.machine); !machine.empty())
    facts.emplace_back("machine", std::move(machine));
  if (migration.kept_batch) facts.emplace_back("new batch", describe(*migration.kept_batch));
  for (const Loss& loss : migration.lost)
    facts.emplace_back("not kept", concat(loss.key, ": ", loss.reason));
  return facts;
}

bool is_unlisted(const Change& change) { return std::ranges::count(kUnlisted, change.action) > 0; }

/// Kept keys first; within each action, nested keys last.
std::vector<const Change*> listed_changes(const Migration& migration, bool all) {
  const bool has_fsdp_keys =
      std::ranges::count(migration.changes, "fsdp_config", &Change::parent) > 0;
  std::set<std::string_view> successors;
  for (const Change& change : migration.changes) successors.insert(change.to);
  std::vector<const Change*> listed;
  for (const Change& change : migration.changes) {
    // The FSDP config is shown key by key.
    const bool is_spelled_out =
        has_fsdp_keys && change.key == "fsdp_config" && change.parent.empty();
    // The row of the old key tells what its successor got.
    const bool is_told = change.action != Action::kept && change.to.empty() &&
                         successors.contains(dotted(change.parent, change.key));
    if (all || (!is_unlisted(change) && !is_spelled_out && !is_told)) listed.push_back(&change);
  }
  std::ranges::stable_sort(listed, {}, [](const Change* change) {
    return std::pair(change->action, !change->parent.empty());
  });
  return listed;
}

std::string rest_text(const Migration& migration) {
  std::vector<std::string> parts;
  for (const Action action : kUnlisted) {
    const auto count = std::ranges::count(migration.changes, action, &Change::action);
    if (count > 0) parts.push_back(concat(std::to_string(count), " ", name_of(action)));
  }
  return parts.empty() ? "" : concat("left out: ", join(parts, ", "), " (-v lists them)");
}

std::string change_text(const Change& change) {
  std::string text = dotted(change.parent, change.key);
  const bool changed = change.before && (!change.after || change.action == Action::converted);
  if (changed && change.action != Action::secret) text += concat(" = ", brief(*change.before));
  if (!change.to.empty()) {
    text += concat(" -> ", change.to);
    if (change.after) text += concat(" = ", brief(*change.after));
  } else if (change.after) {
    text += concat(changed ? " -> " : " = ", brief(*change.after));
  }
  return text;
}

void append_member(std::string& out, std::string_view key, const Value& value) {
  ((out += ", \"") += key) += "\": ";
  append_json(out, value, true);
}

void write_json_changes(std::string& out, const std::vector<Change>& changes) {
  for (const Change& change : changes) {
    out += &change == changes.data() ? "\n    {\"key\": " : ",\n    {\"key\": ";
    append_json_string(out, change.parent.empty() ? change.key : dotted(change.parent, change.key));
    ((out += R"(, "action": ")") += name_of(change.action)) += '"';
    if (!change.to.empty()) append_member(out, "to", change.to);
    if (change.before && change.action != Action::secret)
      append_member(out, "before", *change.before);
    if (change.after) append_member(out, "after", *change.after);
    out += '}';
  }
}

void write_json_facts(std::string& out, const Migration& migration) {
  List candidates;
  for (const Release release : migration.source_releases) candidates.emplace_back(name_of(release));
  append_member(out, "class", migration.class_name.empty() ? Value() : Value(migration.class_name));
  if (!migration.subclass_versions.empty())
    append_member(out, "subclass_versions", migration.subclass_versions);
  append_member(out, "source",
                Mapping{{"candidates", std::move(candidates)},
                        {"evidence", migration.target ? migration.evidence : "none"}});
  append_member(out, "target", migration.target ? Value(name_of(*migration.target)) : Value());
  if (!migration.target_class.empty()) append_member(out, "target_class", migration.target_class);
  if (!migration.source_libraries.empty())
    append_member(out, "source_libraries", library_versions(migration.source_libraries));
  if (!migration.target_libraries.empty())
    append_member(out, "target_libraries", library_versions(migration.target_libraries));
  List lost;
  for (const Loss& loss : migration.lost)
    lost.emplace_back(Mapping{{"key", loss.key}, {"reason", loss.reason}});
  if (!lost.empty()) append_member(out, "lost", std::move(lost));
  // As text, which unlike the report can hold NaN and Infinity.
  if (!migration.origin.attached.empty())
    append_member(out, "attached_json", json_line(migration.origin.attached));
  Mapping machine;
  if (migration.machine.devices) machine.push_back({"devices", *migration.machine.devices});
  if (migration.machine.effective_batch_size)
    machine.push_back({"effective_batch_size", *migration.machine.effective_batch_size});
  if (!migration.machine.distributed_type.empty())
    machine.push_back({"distributed_type", migration.machine.distributed_type});
  if (!machine.empty()) append_member(out, "machine", std::move(machine));
  if (const std::optional<BatchSize>& kept = migration.kept_batch) {
    append_member(out, "target_machine",
                  Mapping{{"devices", kept->devices}, {"effective_batch_size", kept->effective()}});
  }
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, kStatusCount> kNames{"written", "would-write", "unchanged",
                                                              "skipped", "conflict",    "failed"};
  return kNames.at(static_cast<std::size_t>(status));
}

void write_text_report(std::string& out, const FileReport& report, const Style& style,
                       bool among_many) {
  FindingWriter findings(report.sources, report.findings);
  if (style.quiet || report.status == Status::failed) {
    if (!among_many || style.verbose)
      findings.text(out, style, style.quiet ? Severity::error : Severity::warning);
    return;
  }
  const std::size_t keys = report.migration ? report.migration->output.mapping()->size() : 0;
  out += concat(style.bold(printable(report.sources[0].path)), report.output.empty() ? "" : " -> ",
                printable(report.output), ": ", name_of(report.status),
                report.migration ? concat(", ", count_of(keys, "key")) : "", "\n");
  if (report.migration && (!among_many || style.verbose)) {
    for (const auto& [label, text] : facts_of(*report.migration))
      out += concat(padded(label), printable(text), "\n");
    out += '\n';
    for (const Change* change : listed_changes(*report.migration, style.verbose)) {
      const std::string label = padded(name_of(change->action));
      out += concat(change->action == Action::kept ? label : style.bold(label),
                    printable(change_text(*change)), "\n");
    }
    if (const std::string rest = rest_text(*report.migration); !rest.empty() && !style.verbose)
      out += concat("  ", rest, "\n");
    if (!report.findings.all().empty()) out += '\n';
  }
  if (!among_many || style.verbose) findings.text(out, style);
}

void write_markdown_report(std::string& out, const FileReport& report, const Style& style,
                           bool among_many) {
  out += concat("## ", markdown_text(report.sources[0].path),
                "\n\n- status: ", name_of(report.status), "\n");
  if (!report.output.empty()) out += concat("- output: ", markdown_text(report.output), "\n");
  if (report.migration) {
    for (const auto& [label, text] : facts_of(*report.migration))
      out += concat("- ", label, ": ", markdown_text(text), "\n");
    out += "\n| key | action | to | before | after |\n| --- | --- | --- | --- | --- |\n";
    const auto cell = [](const Value* value) { return value ? markdown_text(brief(*value)) : ""; };
    for (const Change* change : listed_changes(*report.migration, style.verbose)) {
      if (among_many && !style.verbose && change->action == Action::kept) continue;
      out += concat("| ", markdown_text(dotted(change->parent, change->key)), " | ",
                    name_of(change->action), " | ", markdown_text(change->to), " | ",
                    cell(change->before), " | ", cell(change->after), " |\n");
    }
    if (const std::string rest = rest_text(*report.migration); !rest.empty() && !style.verbose)
      out += concat("\n", rest, "\n");
  }
  out += '\n';
  if (among_many && !style.verbose) return;
  FindingWriter(report.sources, report.findings).markdown(out);
  if (!report.findings.all().empty()) out += '\n';
}

PageRow page_row(const FileReport& report) {
  const Migration* migration = report.migration;
  PageRow row{{report.sources[0].path, name_of(report.status),
               migration ? last_part(migration->class_name, '.') : "", source_of(report),
               static_cast<std::int64_t>(report.findings.count(Severity::error)),
               static_cast<std::int64_t>(report.findings.count(Severity::warning))}};
  for (const Change* change :
       migration ? listed_changes(*migration, false) : std::vector<const Change*>()) {
    const std::string key = dotted(change->parent, change->key);
    const bool is_kept = change->action == Action::kept;
    if (change->before && !is_kept)
      row.diff += concat(
          "- ", key, change->action == Action::secret ? "" : concat(": ", brief(*change->before)),
          "\n");
    if (change->after)
      row.diff += concat(is_kept ? "  " : "+ ", change->to.empty() ? key : change->to, ": ",
                         brief(*change->after), "\n");
  }
  for (const Diagnostic& finding : report.findings.all()) {
    if (finding.severity == Severity::error) row.diff += concat("error: ", finding.message, "\n");
  }
  return row;
}

std::string source_of(const FileReport& report) {
  const bool is_known = report.migration && report.migration->target;
  return is_known ? describe(report.migration->source_releases) : "unknown";
}

void write_json_report(std::string& out, const FileReport& report) {
  static const Migration kNothing;
  const Migration& migration = report.migration ? *report.migration : kNothing;
  out += "  {\"input\": ";
  append_json_string(out, report.sources[0].path);
  append_member(out, "output", report.output.empty() ? Value() : Value(report.output));
  append_member(out, "status", name_of(report.status));
  write_json_facts(out, migration);
  out += ",\n   \"changes\": [";
  write_json_changes(out, migration.changes);
  out += "],\n   \"diagnostics\": ";
  FindingWriter(report.sources, report.findings).json(out);
  out += '}';
}

std::string summary_text(const StatusCounts& counts) {
  std::vector<std::string> parts;
  std::size_t total = 0;
  for (std::size_t i = 0; i < kStatusCount; ++i) {
    total += counts.at(i);
    if (counts.at(i) > 0)
      parts.push_back(concat(std::to_string(counts.at(i)), " ", name_of(static_cast<Status>(i))));
  }
  return concat(count_of(total, "file"), parts.empty() ? "" : ": ", join(parts, ", "), "\n");
}

Value summary_value(const StatusCounts& counts) {
  Mapping summary;
  for (std::size_t i = 0; i < kStatusCount; ++i) {
    summary.push_back(
        {std::string(name_of(static_cast<Status>(i))), static_cast<std::int64_t>(counts.at(i))});
  }
  return summary;
}

}  // namespace trainargs
