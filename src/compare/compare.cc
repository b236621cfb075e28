#include "compare/compare.h"

#include <algorithm>
#include <utility>

#include "catalog/fields.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

/// Whether one run has its class's default, and the other says nothing: it is a written config, or
/// of a version of the class that lacks the field.
bool leaves_to_class(const Run& other, const Run& snapshot, std::string_view key) {
  const std::string_view top = top_key(key);
  if (!snapshot.is_snapshot || !snapshot.left_to_class.contains(top)) return false;
  if (other.is_snapshot && other.class_name != snapshot.class_name) return false;
  return !other.stated.contains(top) && !(other.is_snapshot && find_field(top));
}

/// The constructor turns "all" into the trackers that are installed, and a snapshot has those.
bool differs_only_by_all_trackers(const Setting& setting, const std::vector<bool>& is_snapshot) {
  if (setting.key != name_of(Field::report_to)) return false;
  Setting of_snapshots{setting.key, setting.values};
  std::size_t all_trackers = 0;
  for (const Setting::Use use : setting.uses) {
    if (is_snapshot[use.run]) {
      of_snapshots.uses.push_back(use);
    } else if (setting.values[use.value] == Value(List{"all"})) {
      ++all_trackers;
    }
  }
  const auto snapshots = static_cast<std::size_t>(std::ranges::count(is_snapshot, true));
  return snapshots + all_trackers == is_snapshot.size() &&
         (of_snapshots.uses.empty() || !of_snapshots.varies(snapshots));
}

}  // namespace

void Comparer::add(Run run) {
  is_snapshot_.push_back(run.is_snapshot);
  table_.add(std::move(run.settings));
  if (table_.runs() <= pair_.size()) pair_.at(table_.runs() - 1) = std::move(run);
}

bool Comparer::differs(const Setting& setting) const {
  const std::size_t runs = is_snapshot_.size();
  if (top_key(setting.key) == kLaunchConfigKey)  // which no snapshot records
    return setting.varies(static_cast<std::size_t>(std::ranges::count(is_snapshot_, false)));
  if (!setting.varies(runs) || differs_only_by_all_trackers(setting, is_snapshot_)) return false;
  return runs != pair_.size() || !(leaves_to_class(pair_[0], pair_[1], setting.key) ||
                                   leaves_to_class(pair_[1], pair_[0], setting.key));
}

std::vector<Setting> Comparer::differences() && {
  std::vector<Setting> settings = std::move(table_).all();
  std::erase_if(settings,
                [&](const Setting& setting) { return !setting.is_unknown() && !differs(setting); });
  return settings;
}

std::vector<std::string> edited_keys(const Config& saved, const Config& written) {
  const Release own = source_releases(saved).last();
  ReleaseSet untried = written.attested ? ReleaseSet::of(written.attested->releases.last())
                                        : releases_with_fields(written);
  if (untried.empty()) untried = ReleaseSet::of(own);
  std::optional<std::vector<std::string>> fewest;
  const CompareOptions options{.to = written.origin ? written.origin->target_libraries : Stack()};
  // The likeliest targets first: its own release, then the newest.
  for (Release release = closest(untried, own);; release = untried.last()) {
    Comparer comparer;
    for (const Config* config : {&saved, &written})
      comparer.add(resolve_run(*config, release, options, true));
    std::vector<std::string> keys;
    for (Setting& row : std::move(comparer).differences()) {
      const std::optional<Field> field = find_field(row.key);
      // What the release lacks was reported when the file was made.
      if (!field || has(release, *field)) keys.push_back(std::move(row.key));
    }
    if (!fewest || keys.size() < fewest->size()) fewest = std::move(keys);
    untried = untried - ReleaseSet::of(release);
    if (fewest->empty() || untried.empty()) return *fewest;
  }
}

}  // namespace trainargs
