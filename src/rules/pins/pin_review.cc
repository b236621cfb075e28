#include "rules/pins/pin_review.h"

#include <algorithm>
#include <tuple>

#include "base/failure.h"
#include "base/text.h"
#include "catalog/clashes.h"
#include "rules/grader.h"

namespace trainargs {
namespace {

std::string named(Library library, ReleaseSet versions) {
  return concat(info(library).title, " ", describe(library, versions));
}

Diagnostic& add_at(const Pin& pin, Library library, Effect effect, Rule rule, std::string message,
                   Diagnostics& findings) {
  return add_graded(findings, {effect, library}, rule, info(library).package, pin.span,
                    std::move(message));
}

/// Nothing for a clash that may well not matter.
std::optional<Effect> effect_of(const Clash& clash, Library library, Library other,
                                bool in_one_file) {
  switch (clash.kind) {
    case Clash::Kind::fault: return Effect::crash;
    // Installed one after the other, the second file's pin replaces what the first brought.
    case Clash::Kind::requirement: return in_one_file ? Effect::crash : Effect::advice;
    case Clash::Kind::extra: break;
  }
  // Only Transformers checks its extras when it runs, and the Trainer always uses Accelerate.
  if (library != Library::transformers) return std::nullopt;
  return other == Library::accelerate ? Effect::crash : Effect::advice;
}

Diagnostics clash_of(Library library, const Pin& pin, Library other, const Pin& other_pin) {
  Diagnostics findings;
  std::optional<Effect> effect = Effect::advice;
  std::string with = named(other, other_pin.versions);
  std::optional<Clash> clash = find_clash(library, pin.versions, other, other_pin.versions);
  if (clash) {
    if (pin.allows_older && clash->kind != Clash::Kind::fault) return findings;
    effect = effect_of(*clash, library, other, pin.file->path == other_pin.file->path);
  } else {
    // An installer takes the newest that is allowed, and knows nothing of a fault.
    const ReleaseSet taken = ReleaseSet::of(other_pin.versions.last());
    clash = find_clash(library, pin.versions, other, taken);
    if (!clash || clash->kind != Clash::Kind::fault) return findings;
    with = concat(named(other, taken), ", which a fresh install gets");
  }
  if (!effect) return findings;
  add_at(other_pin, other, *effect, Rule::clashing_pins,
         concat(named(library, pin.versions), " does not work with ", with, ": ", clash->cause),
         findings)
      .with_help(concat("use ", named(other, clash->fitting), ", or change ", pin.place()));
  return findings;
}

/// A fork may have been mended, a forced pin overrules the requirements on purpose, and those of a
/// release after the catalog are not known.
bool is_bound_by_requirements(const std::optional<Pin>& pin) {
  return pin && !pin->is_fork && !pin->is_forced && !pin->is_newer_than_catalog;
}

auto identity(const Diagnostic& finding) {
  return std::tie(finding.span.begin, finding.message, finding.help);
}

void insert_once(std::map<std::string, ReviewedFile>& files, const Source& file,
                 Diagnostics findings) {
  auto reviewed = files.find(file.path);
  if (reviewed == files.end()) reviewed = files.emplace(file.path, ReviewedFile{{file}}).first;
  std::vector<Diagnostic>& all = reviewed->second.findings.all();
  for (Diagnostic& finding : findings.all()) {
    const auto place = std::ranges::lower_bound(all, identity(finding), {}, identity);
    if (place == all.end() || identity(*place) != identity(finding))
      all.insert(place, std::move(finding));
  }
}

}  // namespace

void PinReview::include(const Pin& pin) {
  const std::lock_guard lock(mutex_);
  insert_once(files_, *pin.file, {});
}

void PinReview::add(const Source& file, Diagnostics findings) {
  if (findings.all().empty()) return;
  const std::lock_guard lock(mutex_);
  insert_once(files_, file, std::move(findings));
}

void PinReview::find_faults(const Pins& pins, const Stack& target) {
  for (const UnreadPin& unread : pins.unread()) {
    Diagnostics findings;
    findings.all().push_back(unread_file({.span = unread.span, .message = unread.cause}));
    findings.all().back().with_help("a pin in it does not count");
    add(*unread.file, std::move(findings));
  }
  for (const Library library : kAllLibraries) {
    const std::optional<Pin>& pin = pins[library];
    if (!pin || target.has(library)) continue;
    if (pin->is_newer_than_catalog) {
      Diagnostics findings;
      add_at(*pin, library, Effect::advice, Rule::unknown_release,
             concat("`", pin->text, "` is newer than the catalog, and is treated as ",
                    named(library, ReleaseSet::of(newest(library)))),
             findings)
          .with_help("a newer trainargs may know it");
      add(*pin->file, std::move(findings));
    }
    for (const Library other : kAllLibraries) {
      const std::optional<Pin>& other_pin = pins[other];
      if (other != library && !target.has(other) && is_bound_by_requirements(pin) &&
          is_bound_by_requirements(other_pin)) {
        add(*other_pin->file, clash_of(library, *pin, other, *other_pin));
      }
    }
  }
}

void PinReview::find_stale(const Pins& pins, const Stack& target) {
  for (const Library library : kAllLibraries) {
    // `latest` has every library, of which only those with arguments of their own are meant.
    const bool is_meant = library == Library::transformers || target.names(library) ||
                          builds_on_transformers(library);
    const std::optional<Pin>& pin = pins[library];
    if (!is_meant || !pin || !target.has(library) || !(pin->versions & target[library]).empty())
      continue;
    Diagnostics findings;
    add_at(*pin, library, Effect::advice, Rule::stale_pin,
           concat("the project pins ", named(library, pin->versions),
                  ", but its files were checked against ", describe(library, target[library])),
           findings)
        .with_help(
            concat("pin ", named(library, target[library]), ", or check with `--to pinned`"));
    add(*pin->file, std::move(findings));
  }
}

void PinReview::add_need(const Pin& pin, const Need& need, const Source& user) {
  const auto rank = [](const Need& of, const std::string& path) {
    return std::tuple(of.is_guessed, -int{of.oldest.index}, std::string_view(path), of.span.begin);
  };
  const std::lock_guard lock(mutex_);
  const auto known = needs_.find({pin.file->path, pin.span.begin});
  if (known != needs_.end() &&
      rank(known->second.need, known->second.user) <= rank(need, user.path))
    return;
  needs_.insert_or_assign(
      {pin.file->path, pin.span.begin},
      Neediest{pin, need, user.path, place_of(user.path, Locator(user), need.span)});
}

std::vector<ReviewedFile> PinReview::results() const {
  const std::lock_guard lock(mutex_);
  Files files = files_;
  for (const auto& [where, neediest] : needs_) {
    const auto& [pin, need, user, place] = neediest;
    const std::string_view oldest = info(need.library, need.oldest).first;
    Diagnostics findings;
    add_at(pin, need.library, Effect::advice, Rule::stale_pin,
           concat("the project ", need.is_unmet ? "pins " : "allows ",
                  named(need.library, pin.versions), ", but `", need.key, "` in ", place, " needs ",
                  oldest),
           findings)
        .with_help(concat("ask for `", info(need.library).package, ">=", oldest, "`"));
    insert_once(files, *pin.file, std::move(findings));
  }
  std::vector<ReviewedFile> all;
  all.reserve(files.size());
  for (auto& [path, file] : files) all.push_back(std::move(file));
  return all;
}

}  // namespace trainargs
