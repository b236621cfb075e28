#include "cli/remote.h"

#include <algorithm>

#include "base/system/process.h"
#include "base/system/system.h"
#include "base/text.h"
#include "project/archives.h"
#include "project/usage.h"
#include "syntax/json/json.h"

namespace trainargs {
namespace {

bool is_url(std::string_view path) {
  return path.starts_with("hf://") || path.starts_with("s3://") || path.starts_with("gs://");
}

void require_only_reading(const Arguments& a) {
  if (among({"upgrade", "pins"}, a.command))
    throw UsageError(concat(a.command, " takes a project's folder, and no URL or archive"));
  if (a.fix || a.replace)
    throw UsageError(
        "nothing is written to a URL or into an archive, so --fix and --replace do not take one");
  if (a.command == "migrate" && a.destination.is_beside_input() && !a.policy.dry_run)
    throw UsageError("nothing is written to a URL or into an archive: give --out-dir or -o");
}

std::vector<std::string> fetcher(const std::string& program, FileSystem& files) {
  if (std::string python = os::variable("TRAINARGS_PYTHON"); !python.empty())
    return {std::move(python), "-m", "trainargs._fetch"};
  // An environment that is not activated has it beside this program, and not on the PATH.
  const std::string beside = concat(folder_of(files.real_path(program)), "trainargs-fetch");
  return {contains(program, "/") && files.status(beside).is_file() ? beside : "trainargs-fetch"};
}

/// Each record is a line of JSON, and then as many bytes as it says. See _fetch.py.
std::vector<std::string> mount_records(std::string_view records, MountedFiles& files) {
  std::vector<std::string> shown;
  while (!records.empty()) {
    const std::size_t end = std::min(records.find('\n'), records.size() - 1);
    const Value record = read_inner_json(records.substr(0, end));
    records.remove_prefix(end + 1);
    const auto text_of = [&](std::string_view key) {
      return std::string(record.find(key) ? record.find(key)->text() : "");
    };
    if (record.find("mount")) {
      files.mount(text_of("mount"));
      shown.push_back(text_of("path"));
    } else if (const Value* size = record.find("size"); size && size->integer()) {
      const std::string_view bytes = records.substr(0, static_cast<std::size_t>(*size->integer()));
      files.add(text_of("path"), std::string(bytes));
      records.remove_prefix(bytes.size());
    } else {
      files.add_unreadable(text_of("path"), text_of("cause"));
    }
  }
  return shown;
}

}  // namespace

void mount_remote_paths(Arguments& arguments, const std::string& program, MountedFiles& files) {
  std::vector<std::string*> remote;
  for (std::string& path : arguments.paths) {
    // A hook is handed whatever was committed, which nobody asked to have opened.
    if (is_url(path) || (!arguments.hook && is_archive_name(path) && files.status(path).is_file()))
      remote.push_back(&path);
  }
  if (remote.empty()) return;
  require_only_reading(arguments);
  std::vector<std::string> words = fetcher(program, files);
  if (arguments.command == "show" || !arguments.destination.file.empty() ||
      (arguments.command == "diff" && arguments.paths.size() > 1)) {
    words.emplace_back("--own-run");
  }
  if (arguments.command == "check" || (arguments.command == "list" && !arguments.report.empty()))
    words.emplace_back("--state");
  if (arguments.style.quiet) words.emplace_back("--quiet");
  words.emplace_back("--");
  for (const std::string* path : remote) words.push_back(*path);
  const std::optional<std::string> records = os::output_of(words, os::Errors::shown);
  const std::vector<std::string> shown =
      records ? mount_records(*records, files) : std::vector<std::string>();
  if (shown.size() != remote.size()) {
    throw UsageError(
        "URLs and archives are read by the Python package, which did not start: `pip install "
        "'trainargs[remote]'`");
  }
  for (std::size_t i = 0; i < shown.size(); ++i) *remote[i] = shown[i];
}

}  // namespace trainargs
