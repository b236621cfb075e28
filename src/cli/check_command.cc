#include <utility>

#include "cli/batch.h"
#include "cli/check_file.h"
#include "cli/commands.h"
#include "report/findings.h"
#include "value/json_text.h"
#include "value/screened.h"
#include "value/utf8.h"

namespace trainargs {
namespace {

struct Tally {
  std::size_t files = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t notes = 0;
  std::size_t fixed = 0;
  std::size_t safe_fixes = 0;
  std::size_t unsafe_fixes = 0;

  void add(const CheckedFile& file) {
    ++files;
    errors += file.findings.count(Severity::error);
    warnings += file.findings.count(Severity::warning);
    notes += file.findings.count(Severity::note);
    fixed += file.fixed;
    for (const Diagnostic& finding : file.findings.all()) {
      if (!finding.fix.empty()) ++(finding.fix_is_safe ? safe_fixes : unsafe_fixes);
    }
  }
};

std::string render(const CheckedFile& file, const Style& style) {
  std::string out;
  FindingWriter writer(file.sources, file.findings);
  if (style.format == Format::json) {
    out = concat("  {\"input\": ", json_line(file.sources[0].path), ", \"status\": \"",
                 file.findings.has_errors() ? "failed" : "passed",
                 "\", \"fixed\": ", std::to_string(file.fixed), ", \"diagnostics\": ");
    writer.json(out);
    out += '}';
  } else if (style.format == Format::sarif) {
    writer.sarif(out);
  } else if (style.format == Format::github) {
    writer.github(out);
  } else {
    if (file.fixed > 0 && !style.quiet)
      out = concat(style.bold(printable(file.sources[0].path)), ": fixed ",
                   count_of(file.fixed, "finding"), "\n");
    writer.text(out, style, style.quiet ? Severity::error : Severity::note);
  }
  return out;
}

std::string closing(const Tally& tally, const Arguments& arguments) {
  const Style& style = arguments.style;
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
  if (style.format != Format::text || style.quiet || (nothing_found && !style.verbose)) return {};
  std::string text =
      concat(count_of(tally.files, "file"), " checked: ", count_of(tally.errors, "error"), ", ",
             count_of(tally.warnings, "warning"));
  if (tally.fixed > 0) text += concat("; ", std::to_string(tally.fixed), " fixed");
  if (tally.safe_fixes > 0 && !arguments.fix)
    text += concat("; --fix corrects ", std::to_string(tally.safe_fixes));
  if (tally.unsafe_fixes > 0 && !arguments.unsafe_fixes)
    text +=
        concat("; --fix --unsafe-fixes would change ", std::to_string(tally.unsafe_fixes), " more");
  return text + "\n";
}

bool is_worth_a_look(const std::string& /*folder*/, const disk::FolderEntry& entry) {
  if (entry.is_folder) return !among({"node_modules", "site-packages", "__pycache__"}, entry.name);
  return entry.name == kPickleName ||
         syntax_by_name(entry.name).value_or(Syntax::pickle) != Syntax::pickle;
}

}  // namespace

ExitCode run_check(const Arguments& arguments, Console& console) {
  if (arguments.training_words && (!arguments.paths.empty() || arguments.fix || arguments.diff)) {
    throw UsageError("a command line after -- goes with neither paths nor fixes");
  }
  if (arguments.diff && arguments.format_was_given)
    throw UsageError("--diff prints a patch, and takes no --format");
  const Style style = arguments.style_for(console.out);
  const bool is_list = style.format == Format::json || style.format == Format::sarif;
  Projects projects;
  const FileChecker checker(arguments, projects);
  // Faulty settings should stop the run before it has printed or fixed anything.
  static_cast<void>(projects.of(arguments.paths.empty() ? "" : arguments.paths[0]));
  if (style.format == Format::json) console.out << json_report_head();
  if (style.format == Format::sarif) console.out << sarif_head(TRAINARGS_VERSION);

  Tally tally;
  bool started = false;
  const auto conclude = [&](std::optional<CheckedFile> checked) -> Delivery {
    if (!checked) return [] {};
    std::string text =
        screen(arguments.diff ? checked->patch : render(*checked, style), checked->sources).text();
    std::string failure;
    if (arguments.diff && checked->patch.empty())
      FindingWriter(checked->sources, checked->findings).text(failure, {}, Severity::error);
    checked->sources.clear();
    return [&, text = std::move(text), failure = std::move(failure), file = std::move(*checked)] {
      tally.add(file);
      if (is_list && !text.empty()) console.out << (std::exchange(started, true) ? ",\n" : "\n");
      console.out << text;
      console.err << failure;
    };
  };
  if (arguments.training_words) {
    conclude(checker.check_words(*arguments.training_words))();
  } else {
    const bool everything = arguments.paths.empty() && !arguments.paths_from_list;
    Walk walk(everything ? std::vector<std::string>{"."} : arguments.paths, arguments.excludes,
              is_worth_a_look);
    run_batch(walk, arguments, console,
              [&](const Found& found) { return conclude(checker.check_path(found)); });
  }
  if (!arguments.diff) console.out << closing(tally, arguments);
  for (const std::string& warning : projects.warnings()) console.err << printable(warning) << "\n";
  return tally.errors + tally.fixed > 0 || (arguments.strict && tally.warnings > 0) ? kFailure
                                                                                    : kSuccess;
}

}  // namespace trainargs
