#include "engine/baseline.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "base/failure.h"
#include "base/json_text.h"
#include "fs/folders.h"
#include "project/usage.h"
#include "secrets/redacted.h"
#include "syntax/document.h"

namespace trainargs {
namespace {

constexpr std::string_view kVersionKey = "baseline_version";

/// For each file, from the baseline's folder: the count of each "rule key".
using Counts = std::map<std::string, std::map<std::string, std::int64_t>>;

class Namer {
 public:
  Namer(FileSystem& files, const std::string& baseline)
      : files_(files), root_(real_folder(files, folder_of(baseline))) {}

  [[nodiscard]] std::string of_file(const std::string& path) const {
    const std::string real = concat(real_folder(files_, folder_of(path)), last_part(path, '/'));
    std::string up;
    std::string folder = root_;
    for (; !folder.empty() && !real.starts_with(folder); folder = folder_above(folder)) up += "../";
    return up + real.substr(folder.size());
  }

  [[nodiscard]] static std::string of_kind(const CheckedFile& file, const Diagnostic& finding) {
    return redact(std::string(trim(concat(name_of(finding.rule), " ", finding.key))), file.sources)
        .text();
  }

  [[nodiscard]] const std::string& root() const { return root_; }

 private:
  FileSystem& files_;
  std::string root_;
};

Counts counts_in(const CheckReport& report, const Namer& namer) {
  Counts counts;
  for (const CheckedFile& file : report.files) {
    auto& kinds = counts[namer.of_file(file.sources[0].path)];
    for (const Diagnostic& finding : file.findings.all()) {
      if (finding.severity != Severity::note) ++kinds[Namer::of_kind(file, finding)];
    }
  }
  return counts;
}

Counts read_baseline(FileSystem& files, const std::string& path) {
  const auto refusal = [&](std::string_view cause) {
    return UsageError(concat("the baseline ", path, ": ", cause));
  };
  Sources sources;
  Diagnostics findings;
  std::optional<Document> document;
  try {
    document = read_document(path, files.read(path, Streams::refuse), sources, findings);
  } catch (const ReadFailure& failure) {
    throw refusal(concat(failure.what(), "; --update-baseline writes it"));
  }
  if (!document) throw refusal(findings.all().back().message);
  const Value* version = document->root.find(kVersionKey);
  const Value* listed = document->root.find("files");
  if (!version || *version != Value(1) || !listed || !listed->list())
    throw refusal("it is no baseline of version 1");
  Counts counts;
  for (const Value& row : *listed->list()) {
    const List* parts = row.list();
    if (!parts || parts->size() != 3 || !parts->back().integer())
      throw refusal(concat(brief(row), " is not a file, a finding and a count"));
    counts[std::string(parts->front().text())][std::string((*parts)[1].text())] =
        *parts->back().integer();
  }
  return counts;
}

}  // namespace

std::size_t leave_out_known(FileSystem& files, const std::string& baseline, CheckReport& report) {
  const Namer namer(files, baseline);
  Counts known = read_baseline(files, baseline);
  Counts found = counts_in(report, namer);
  std::size_t count = 0;
  for (CheckedFile& file : report.files) {
    const std::string name = namer.of_file(file.sources[0].path);
    count += std::erase_if(file.findings.all(), [&](const Diagnostic& finding) {
      const std::string kind = Namer::of_kind(file, finding);
      return finding.severity != Severity::note && found[name][kind] <= known[name][kind];
    });
  }
  return count;
}

void update_baseline(FileSystem& files, const std::string& baseline, const CheckReport& report,
                     const std::vector<std::string>& searched) {
  const Namer namer(files, baseline);
  Counts counts = counts_in(report, namer);
  // A Python file with no finding left is not in the report at all.
  const auto is_searched = [&](const std::string& path) {
    return std::ranges::any_of(searched, [&](const std::string& root) {
      return concat(files.real_path(path), "/").starts_with(concat(files.real_path(root), "/"));
    });
  };
  for (auto& [name, kinds] :
       files.status(baseline).exists() ? read_baseline(files, baseline) : Counts()) {
    if (files.status(namer.root() + name).exists() && !is_searched(namer.root() + name))
      counts.try_emplace(name, std::move(kinds));
  }
  std::vector<std::string> rows;
  for (const auto& [name, kinds] : counts) {
    for (const auto& [kind, count] : kinds)
      rows.push_back(concat("\n  ", json_line(List{name, kind, count})));
  }
  const std::string cause = files.write(
      baseline, concat("{\"", kVersionKey, "\": 1, \"files\": [", join(rows, ","), "\n]}\n"));
  if (!cause.empty())
    throw std::runtime_error(concat("cannot write the baseline ", baseline, ": ", cause));
}

}  // namespace trainargs
