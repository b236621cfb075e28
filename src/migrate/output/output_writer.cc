#include "migrate/output/output_writer.h"

#include "base/text.h"
#include "model/runs/origin_file.h"

namespace trainargs {

Status OutputWriter::refuse(std::string message, std::string help) {
  findings_.error(Rule::output_conflict, {}, {}, std::move(message)).with_help(std::move(help));
  return Status::conflict;
}

Status OutputWriter::write(const std::string& path, const Redacted& text) {
  const std::string cause = files_.write(path, text.text());
  if (cause.empty()) return Status::written;
  findings_.error(Rule::write_failed, {}, {}, concat("cannot write ", path, ": ", cause))
      .with_help(destination_.is_beside_input() ? "`--out-dir` writes elsewhere" : "");
  return Status::failed;
}

/// Where nothing will be written, what a killed run left is cleared by hand.
bool OutputWriter::holds(const std::string& path, const Redacted& text) {
  if (!policy_.dry_run && neighbours_.leftover) files_.clear_leftover(path);
  return files_.read_start(path, text.text().size() + 1) == text.text();
}

bool OutputWriter::has_usable_origin(const std::string& output) {
  Diagnostics ignored;
  return read_origin_of(files_, output, ignored).has_value();
}

Status OutputWriter::put_output(const std::string& path, const Redacted& text,
                                const std::function<bool(const FileStatus&)>& is_input) {
  const FileStatus old = neighbours_.output ? files_.status(path) : FileStatus();
  if (old.is_file()) {
    if (is_input(old)) {
      return refuse(concat("the output, ", path, ", is an input, and inputs are never changed"),
                    "name another output with `-o`, or edit in place with `trainargs check --fix`");
    }
    if (holds(path, text)) return Status::unchanged;
    if (!policy_.force) {
      return refuse(concat(path, " exists, and has other content"),
                    "`trainargs diff` compares the two, and `--force` replaces it");
    }
  } else if (old.kind == FileStatus::Kind::stream && destination_.file.empty()) {
    // Writing to a pipe waits for a reader, which only `-o` promises.
    return refuse(concat(path, " exists, and is not a regular file"), "remove it");
  }
  if (policy_.dry_run) return Status::would_write;
  if (!destination_.is_beside_input()) files_.make_folders(folder_of(path));
  return write(path, text);
}

Status OutputWriter::put_origin(const std::string& output, const Redacted& text) {
  const std::string path = origin_path_for(output);
  const FileStatus old = neighbours_.origin ? files_.status(path) : FileStatus();
  if (old.is_file() && holds(path, text)) return Status::unchanged;
  if (old.exists() && !(old.is_file() && (policy_.force || has_usable_origin(output)))) {
    return refuse(concat(path, " exists, and is no origin file that we know"),
                  old.is_file() ? "`--force` replaces it" : "remove it");
  }
  return policy_.dry_run ? Status::would_write : write(path, text);
}

void OutputWriter::remove_stale_origin(const std::string& output, const Redacted& text) {
  if (!neighbours_.origin || !has_usable_origin(output)) return;
  const std::string path = origin_path_for(output);
  if (holds(path, text)) return;
  files_.remove(path);
  findings_.note(Rule::invalid_origin, {}, {},
                 concat(path, " was removed: it described the file that was replaced"));
}

}  // namespace trainargs
