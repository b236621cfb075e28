#include "engine/replace.h"

#include <algorithm>

#include "base/system/paths.h"
#include "base/text.h"
#include "compare/losses.h"
#include "fs/forwarding_file_system.h"
#include "model/runs/load.h"

namespace trainargs {
namespace {

struct ReasonToKeep {
  std::string text;
  std::string help{};
};
using Objection = std::optional<ReasonToKeep>;

/// The files as they would be after a dry run's writes.
class PlannedOutput final : public ForwardingFileSystem {
 public:
  PlannedOutput(FileSystem& files, const std::string& path, std::string_view output,
                std::string_view origin)
      : ForwardingFileSystem(files), planned_{{path, output}, {origin_path_for(path), origin}} {}

  std::string read(const std::string& path, Streams streams) override {
    return planned_.contains(path) ? std::string(planned_[path])
                                   : ForwardingFileSystem::read(path, streams);
  }
  std::optional<std::string> read_start(const std::string& path, std::size_t most) override {
    return planned_.contains(path) ? std::string(planned_[path].substr(0, most))
                                   : ForwardingFileSystem::read_start(path, most);
  }

 private:
  std::map<std::string, std::string_view> planned_;
};

/// The parts of the path that is meant if no name in it is a link.
std::vector<std::string> plain_parts(const std::string& path) {
  const std::string spelled = os::kPathStyle == os::PathStyle::windows ? lower(path) : path;
  std::vector<std::string> parts;
  for (const std::string_view part : split(spelled, "/")) {
    if (part == ".." && !parts.empty()) parts.pop_back();
    if (part != ".." && part != ".") parts.emplace_back(part);
  }
  return parts;
}

bool leads_through_link(FileSystem& files, const std::string& path) {
  const std::string real = files.real_path(path);
  const bool is_whole = os::is_absolute(path) || !os::is_absolute(real);
  return plain_parts(is_whole ? path : concat(files.real_path("."), "/", path)) !=
         plain_parts(real);
}

/// Where links cannot be made, as on Windows, the snapshots hold copies.
bool lies_in_hub_cache(std::string_view real) {
  const std::vector<std::string_view> parts = split(real, "/");
  const auto opens_cache = [](std::string_view repository, std::string_view folder) {
    return among({"blobs", "snapshots"}, folder) &&
           among({"models", "datasets", "spaces"}, repository.substr(0, repository.find("--"))) &&
           contains(repository, "--");
  };
  return std::ranges::adjacent_find(parts, opens_cache) != parts.end();
}

Objection objection_to_place(FileSystem& files, const ConvertedPickle& pickle) {
  const std::string real = files.real_path(pickle.path);
  if (lies_in_hub_cache(real)) {
    return ReasonToKeep{concat("it is in a Hub cache, and the real file is ", real),
                        "remove the repository from the cache with the Hub's own command"};
  }
  if (leads_through_link(files, pickle.path)) {
    return ReasonToKeep{concat("its path leads through a link, and the real file is ", real),
                        "name the real file, if nothing else needs it"};
  }
  const FileStatus status = files.status(real);
  if (!status.is_file()) return ReasonToKeep{"it is not a regular file"};
  if (status.names > 1) return ReasonToKeep{"it has other hard links, which would keep its bytes"};
  if (status.is_read_only) return ReasonToKeep{"it is read-only"};
  if (last_part(pickle.path, '/') != kPickleName)
    return ReasonToKeep{concat("only a file named ", kPickleName, " is deleted")};
  for (const std::string& path : {pickle.output_path, origin_path_for(pickle.output_path)}) {
    if (leads_through_link(files, path))
      return ReasonToKeep{concat(path, " is a link to ", files.real_path(path))};
  }
  return std::nullopt;
}

Objection objection_to_content(FileSystem& files, const ConvertedPickle& pickle) {
  constexpr std::size_t kMostNamed = 5;
  const Input stored = load(files, {.path = pickle.output_path, .is_argument = false});
  if (stored.configs.size() != 1 || !stored.configs[0].root.mapping())
    return ReasonToKeep{concat(pickle.output_path, " cannot be read back")};
  std::vector<std::string> lost = losses(pickle.config, stored.configs[0]);
  if (lost.empty()) return std::nullopt;
  if (const std::size_t count = lost.size(); count > kMostNamed) {
    lost.resize(kMostNamed);
    lost.push_back(concat("and ", std::to_string(count - kMostNamed), " more"));
  }
  return ReasonToKeep{join(lost, "; "), "if you need none of this, delete the pickle yourself"};
}

Objection flush_output(FileSystem& files, const std::string& output) {
  for (const std::string& path : {output, origin_path_for(output), folder_of(output) + "."}) {
    if (const std::string cause = files.flush(path); !cause.empty())
      return ReasonToKeep{concat("cannot flush ", path, ": ", cause)};
  }
  return std::nullopt;
}

Objection remove_pickle(FileSystem& files, const ConvertedPickle& pickle) {
  // A run that is still training may have saved again.
  if (files.read_start(pickle.path, pickle.bytes.size() + 1) != pickle.bytes)
    return ReasonToKeep{"it has changed since it was read"};
  const std::string cause = files.remove(pickle.path);
  return cause.empty() ? Objection() : ReasonToKeep{concat("cannot delete it: ", cause)};
}

}  // namespace

PickleFate replace_pickle(FileSystem& files, const ConvertedPickle& pickle, Diagnostics& findings) {
  Objection objection = objection_to_place(files, pickle);
  if (!objection) objection = flush_output(files, pickle.output_path);
  if (!objection) objection = objection_to_content(files, pickle);
  if (!objection) objection = remove_pickle(files, pickle);
  return objection ? keep_pickle(findings, objection->text, objection->help) : PickleFate::deleted;
}

PickleFate foresee_replacing(FileSystem& files, const ConvertedPickle& pickle,
                             std::string_view output, std::string_view origin,
                             Diagnostics& findings) {
  PlannedOutput planned(files, pickle.output_path, output, origin);
  Objection objection = objection_to_place(files, pickle);
  if (!objection) objection = objection_to_content(planned, pickle);
  return objection ? keep_pickle(findings, objection->text, objection->help)
                   : PickleFate::would_delete;
}

PickleFate keep_pickle(Diagnostics& findings, std::string_view reason, std::string help) {
  findings.error(Rule::kept_pickle, {}, {}, concat("the pickle stays: ", reason))
      .with_help(std::move(help));
  return PickleFate::kept;
}

}  // namespace trainargs
