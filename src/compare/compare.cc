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
  return !other.stated.contains(top) && !(other.is_snapshot && find_field(top));
}

}  // namespace

void Comparer::add(Run run) {
  table_.add(std::move(run.settings));
  if (table_.runs() <= pair_.size()) pair_.at(table_.runs() - 1) = std::move(run);
}

std::vector<Setting> Comparer::differences() && {
  const std::size_t runs = table_.runs();
  std::vector<Setting> settings = std::move(table_).all();
  std::erase_if(settings, [&](const Setting& setting) {
    if (!setting.varies(runs)) return true;
    return runs == pair_.size() && (leaves_to_class(pair_[0], pair_[1], setting.key) ||
                                    leaves_to_class(pair_[1], pair_[0], setting.key));
  });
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
