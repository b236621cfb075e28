#include "base/utf8.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/report_file.h"
#include "project/usage.h"
#include "report/check_report.h"
#include "report/pins_report.h"
#include "report/upgrade_report.h"

namespace trainargs {
namespace {

Store project_store(const Arguments& arguments, FileSystem& files, Console& console) {
  if (arguments.training_words)
    throw UsageError(concat(arguments.command, " takes a project's folder, and no command line"));
  Store store = store_of(arguments, files, console);
  if (store.paths.empty()) store.paths = {"."};
  for (const std::string& path : store.paths) {
    if (!files.status(path).exists()) throw UsageError(concat(path, " does not exist"));
  }
  return store;
}

}  // namespace

ExitCode run_upgrade(const Arguments& arguments, FileSystem& files, Console& console) {
  const bool is_dry = arguments.policy.dry_run;
  std::optional<ReportFile> file;
  if (has_report_file(arguments)) file.emplace(files, arguments.report);
  const Upgrade upgrade = upgrade_project(
      project_store(arguments, files, console),
      {arguments.target, arguments.source, arguments.migrate.fsdp_version,
       arguments.migrate.new_defaults, arguments.unsafe_fixes, is_dry, arguments.allow_dirty});
  if (upgrade.report.files.empty()) {
    console.err.say("trainargs: error: no file here trains with Transformers\n");
    return kFailure;
  }
  const UpgradeSummary summary = UpgradeSummary::of(upgrade);
  Style style = arguments.style;
  if (file) style.format = Format::text;
  // The patch has standard output to itself, so that `git apply` can read it.
  const bool prints_patch = is_dry && style.format == Format::text;
  for (const CheckedFile& changed : upgrade.report.files) {
    if (prints_patch && changed.revision)
      console.out.print(redact(fix_patch(changed), {changed.revision->before}));
  }
  console.out.flush();
  Stream& terminal = prints_patch ? console.err : console.out;
  style.color = arguments.style_for(terminal).color;
  terminal.say(upgrade_report(summary, style));
  if (file) {
    const Style in_file = file_style(arguments);
    file->stream().say(in_file.format == Format::html ? upgrade_page(upgrade, summary)
                                                      : upgrade_report(summary, in_file));
    file->commit();
  }
  for (const std::string& warning : upgrade.report.warnings)
    console.err.say(printable(warning) + "\n");
  return summary.left.empty() ? kSuccess : kFailure;
}

ExitCode run_pins(const Arguments& arguments, FileSystem& files, Console& console) {
  const CodeVersions found = find_code_versions(project_store(arguments, files, console));
  if (found.files == 0) {
    console.err.say("trainargs: error: no file here trains with Transformers\n");
    return kFailure;
  }
  console.out.say(pins_report(found, arguments.style));
  console.out.flush();
  console.err.say(unmet_limits(found));
  return found.unmet.empty() ? kSuccess : kFailure;
}

}  // namespace trainargs
