#include "fix/workspace.h"

#include <algorithm>

#include "base/failure.h"
#include "project/configs/config.h"
#include "syntax/document.h"
#include "syntax/encoding.h"
#include "syntax/python/notebook.h"

namespace trainargs {
namespace {

std::string readable_path(const Source& source) {
  return source.path == kStandardInput ? "-" : source.path;
}

std::string bytes_of(const Source& source) { return encode_text(source.text, source.encoding); }

/// The secrets stay known, so that a patch does not show them.
Source with_splices(Source source, const Splices& splices) {
  for (Span& place : source.secrets.places) {
    const Span was = place;
    for (const Splice& splice : splices) {
      const auto growth =
          static_cast<std::uint32_t>(splice.text.size() - (splice.end - splice.begin));
      if (splice.end <= was.begin) place.begin += growth;
      if (splice.end <= was.end) place.end += growth;
    }
  }
  source.text = spliced(source.text, splices);
  return source;
}

/// Nothing if the file no longer has the code that was checked.
std::optional<Revision> revised_notebook(FileSystem& files, const Source& code,
                                         const Splices& splices) {
  std::optional<std::string> json = files.read_start(code.path, byte_limit(code.path) + 1);
  try {
    if (!json || python::read_notebook(*json).code != code.text) return std::nullopt;
  } catch (const ReadFailure&) {
    return std::nullopt;
  }
  const Secrets secrets{code.secrets.values};
  Splices of_json = python::notebook_splices(*json, in_order(splices));
  std::string edited = spliced(*json, of_json);
  return Revision{{code.path, Syntax::json, std::move(*json), {}, secrets},
                  {code.path, Syntax::json, std::move(edited), {}, secrets},
                  {std::move(of_json)}};
}

}  // namespace

void Workspace::hold_stream(const std::string& path) {
  if (path != "-" && disk_.status(path).kind != FileStatus::Kind::stream) return;
  try {
    overlay_.put(path, disk_.read(path, Streams::read));
  } catch (const ReadFailure&) {
    return;  // it is reported when the file has its turn
  }
}

/// Two sets may well make the same edit, as when two commands share a reader.
bool Workspace::collides(const Pending& pending, const Splice& splice) {
  const auto next = pending.splices.lower_bound(splice.begin);
  if (next != pending.splices.end() && next->first == splice.begin)
    return next->second.end != splice.end || next->second.text != splice.text;
  return (next != pending.splices.end() && next->first < splice.end) ||
         (next != pending.splices.begin() && std::prev(next)->second.end > splice.begin);
}

bool Workspace::apply(std::span<const ChangeSet> sets) {
  std::map<std::string, Pending> round;
  for (const ChangeSet& set : sets) {
    std::vector<std::string> paths;
    bool fits = !set.empty();
    for (const FileEdits& file : set) {
      const Pending& pending = round[paths.emplace_back(disk_.real_path(file.source.path))];
      fits = fits && std::ranges::none_of(file.splices, [&](const Splice& splice) {
               return collides(pending, splice);
             });
    }
    for (std::size_t i = 0; fits && i < set.size(); ++i) {
      round[paths[i]].add(set[i]);
      partners_.emplace(paths[0], paths[i]);
      partners_.emplace(paths[i], paths[0]);
    }
  }
  std::erase_if(round, [](const auto& file) { return file.second.all.empty(); });
  std::vector<std::string> stale;
  for (const auto& [path, pending] : round) {
    if (!revise(path, pending)) stale.push_back(path);
  }
  for (const std::string& path : stale) {
    failures_.push_back({round[path].source->path, "it changed since it was read"});
    revert(path);
  }
  return stale.empty() && !round.empty();
}

void Workspace::Pending::add(const FileEdits& edits) {
  if (!source) source = &edits.source;
  fixed_at.insert(edits.fixed_at.begin(), edits.fixed_at.end());
  fixes.insert(fixes.end(), edits.fixes.begin(), edits.fixes.end());
  // One set's own splices may start at one place, as a rename and an insertion do.
  for (const Splice& splice : edits.splices) {
    if (!splices.contains(splice.begin)) all.push_back(splice);
  }
  for (const Splice& splice : edits.splices) splices.emplace(splice.begin, splice);
}

bool Workspace::revise(const std::string& real_path, const Pending& pending) {
  const Source& source = *pending.source;
  std::optional<Revision> revision =
      source.notebook
          ? revised_notebook(overlay_, source, pending.all)
          : Revision{source, with_splices(source, pending.all), {in_order(pending.all)}};
  if (!revision) return false;
  overlay_.put(readable_path(source), bytes_of(revision->after));
  Revision& whole = revisions_.try_emplace(real_path, Revision{revision->before, {}}).first->second;
  whole.after = std::move(revision->after);
  whole.steps.push_back(std::move(revision->steps[0]));
  whole.fixed += pending.fixed_at.size();
  whole.fixes.insert(whole.fixes.end(), pending.fixes.begin(), pending.fixes.end());
  return true;
}

const Revision* Workspace::revision_of(const std::string& path) {
  const auto found = revisions_.empty() ? revisions_.end() : revisions_.find(disk_.real_path(path));
  return found == revisions_.end() ? nullptr : &found->second;
}

NameSet Workspace::group_of(const std::string& real_path) const {
  NameSet group{real_path};
  for (std::vector<std::string> left{real_path}; !left.empty();) {
    const auto [begin, end] = partners_.equal_range(left.back());
    left.pop_back();
    for (auto partner = begin; partner != end; ++partner) {
      if (group.insert(partner->second).second) left.push_back(partner->second);
    }
  }
  return group;
}

bool Workspace::revert(const std::string& path) {
  bool had_any = false;
  for (const std::string& member : group_of(disk_.real_path(path))) {
    const auto revision = revisions_.extract(member);
    if (!revision) continue;
    overlay_.put(readable_path(revision.mapped().before), bytes_of(revision.mapped().before));
    had_any = true;
  }
  return had_any;
}

void Workspace::write() {
  NameSet left;
  for (const auto& [path, revision] : revisions_) left.insert(path);
  while (!left.empty()) {
    std::vector<FileChange> changes;
    for (const std::string& path : group_of(*left.begin())) {
      if (left.erase(path) == 0) continue;
      const Revision& revision = revisions_.at(path);
      changes.push_back({path, bytes_of(revision.before), bytes_of(revision.after)});
    }
    if (std::optional<WriteFailure> failure = write_all_or_none(disk_, changes)) {
      const auto failed = revisions_.find(failure->path);
      failure->path = (failed == revisions_.end() ? revisions_.at(changes[0].path) : failed->second)
                          .before.path;
      failures_.push_back(std::move(*failure));
      revert(changes[0].path);
    }
  }
}

}  // namespace trainargs
