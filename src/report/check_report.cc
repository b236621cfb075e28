#include "report/check_report.h"

#include "base/utf8.h"
#include "report/digest.h"
#include "report/findings.h"
#include "report/patch.h"
#include "secrets/secrets.h"

namespace trainargs {
namespace {

std::size_t fixed_in(const CheckedFile& file) { return file.revision ? file.revision->fixed : 0; }

/// " (from requirements.txt, setup.py)".
std::string sources_of(std::vector<std::string> pin_files) {
  constexpr std::size_t kMostNamed = 8;
  if (pin_files.size() > kMostNamed) {
    pin_files.resize(kMostNamed);
    pin_files.emplace_back("...");
  }
  return pin_files.empty() ? "" : concat(" (from ", join(pin_files, ", "), ")");
}

}  // namespace

CheckTally CheckTally::of(const CheckedFile& file) {
  const Diagnostics& findings = file.findings;
  CheckTally tally{1, findings.count(Severity::error), findings.count(Severity::warning),
                   findings.count(Severity::note), fixed_in(file)};
  tally.records = file.is_record ? 1 : 0;
  for (const Diagnostic& finding : findings.all()) {
    if (!finding.fix.empty()) ++(finding.fix_is_safe ? tally.safe_fixes : tally.unsafe_fixes);
  }
  if (!file.judged_by.empty()) tally.judges.insert(file.judged_by + sources_of(file.pin_files));
  tally.pin_files.insert(file.pin_files.begin(), file.pin_files.end());
  return tally;
}

void CheckTally::add(const CheckTally& more) {
  files += more.files;
  errors += more.errors;
  warnings += more.warnings;
  notes += more.notes;
  fixed += more.fixed;
  records += more.records;
  safe_fixes += more.safe_fixes;
  unsafe_fixes += more.unsafe_fixes;
  judges.insert(more.judges.begin(), more.judges.end());
  pin_files.insert(more.pin_files.begin(), more.pin_files.end());
}

void leave_out_unasked_notes(std::vector<CheckedFile>& files, std::span<const Rule> selected) {
  for (CheckedFile& file : files) {
    const bool answers = file.findings.mentions(Rule::can_resume, "");
    std::erase_if(file.findings.all(), [&](const Diagnostic& finding) {
      return finding.severity == Severity::note && !answers &&
             std::ranges::count(selected, finding.rule) == 0;
    });
  }
}

void tell_equal_findings_once(std::vector<CheckedFile>& files) {
  Digest digest;
  std::vector<std::vector<const Digest::Kind*>> kinds;
  kinds.reserve(files.size());
  for (const CheckedFile& file : files) kinds.push_back(digest.add(file.sources, file.findings));
  std::set<const Digest::Kind*> told;
  for (std::size_t i = 0; i < files.size(); ++i) {
    Diagnostics kept;
    for (std::size_t j = 0; j < kinds[i].size(); ++j) {
      const Digest::Kind& kind = *kinds[i][j];
      if (!told.insert(&kind).second) continue;
      Diagnostic& finding = kept.all().emplace_back(std::move(files[i].findings.all()[j]));
      const bool are_all_named = kind.count == kind.first_places.size();
      if (kind.count > 1)
        finding.with_more_help(concat("also in ", kind.places(1),
                                      are_all_named ? "" : " (`--format concise` lists them)"));
    }
    files[i].findings = std::move(kept);
  }
}

std::string check_report(const CheckedFile& file, const Style& style) {
  std::string out;
  FindingWriter writer(file.sources, file.findings);
  if (style.format == Format::json) {
    out = concat("  {\"input\": ", json_line(file.sources[0].path), ", \"status\": \"",
                 file.findings.has_errors() ? "failed" : "passed",
                 "\", \"fixed\": ", std::to_string(fixed_in(file)), ", \"diagnostics\": ");
    writer.json(out);
    if (!file.pin_files.empty())
      out += concat(", \"pins\": ", json_line(List(file.pin_files.begin(), file.pin_files.end())));
    out += '}';
  } else if (style.format == Format::sarif) {
    writer.sarif(out);
  } else if (style.format == Format::github) {
    writer.github(out);
  } else {
    if (fixed_in(file) > 0 && !style.quiet) {
      out = concat(style.bold(printable(file.sources[0].path)), ": fixed ",
                   count_of(fixed_in(file), "finding"), "\n");
    }
    writer.text(out, style, style.quiet ? Severity::error : Severity::note);
  }
  return out;
}

std::string fix_patch(const CheckedFile& file) {
  return file.revision ? patch_of(*file.revision) : std::string();
}

std::string check_closing(const CheckTally& tally, const CheckRequest& request,
                          const Style& style) {
  if (style.format == Format::sarif) return std::string(kSarifTail);
  if (style.format == Format::json) {
    Mapping summary;
    for (const auto& [name, count] : {std::pair{"files", tally.files},
                                      {"errors", tally.errors},
                                      {"warnings", tally.warnings},
                                      {"notes", tally.notes},
                                      {"fixed", tally.fixed}}) {
      summary.push_back({name, static_cast<std::int64_t>(count)});
    }
    return json_report_tail(std::move(summary));
  }
  const bool nothing_found = tally.errors + tally.warnings + tally.notes + tally.fixed == 0;
  if (style.format == Format::github || style.quiet || (nothing_found && !style.verbose)) return {};
  std::string text =
      concat(count_of(tally.files, "file"), " checked: ", count_of(tally.errors, "error"), ", ",
             count_of(tally.warnings, "warning"));
  if (tally.fixed > 0) text += concat("; ", std::to_string(tally.fixed), " fixed");
  if (tally.safe_fixes > 0 && request.fixing == Fixing::none)
    text += concat("; --fix corrects ", std::to_string(tally.safe_fixes));
  if (tally.unsafe_fixes > 0 && !request.unsafe_fixes)
    text +=
        concat("; --fix --unsafe-fixes would change ", std::to_string(tally.unsafe_fixes), " more");
  return text + "\n";
}

std::string check_coverage(const CheckTally& tally) {
  constexpr std::size_t kMostNamed = 3;
  if (tally.files == 0) return "checked 0 files: none holds training arguments\n";
  const std::string judges =
      tally.judges.size() <= kMostNamed
          ? join(tally.judges, "; ")
          : concat(std::to_string(tally.judges.size()), " different stacks",
                   sources_of({tally.pin_files.begin(), tally.pin_files.end()}));
  const std::string records = tally.records == 0
                                  ? ""
                                  : concat("; ", std::to_string(tally.records),
                                           " that past runs left or Git ignores only for secrets");
  return concat("checked ", count_of(tally.files, "file"), judges.empty() ? "" : " against ",
                printable(judges), records, "\n");
}

}  // namespace trainargs
