#include "rules/pins/pin_review.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "catalog/clashes.h"

namespace trainargs {
namespace {

std::string named(Library library, ReleaseSet versions) {
  return concat(info(library).title, " ", describe(library, versions));
}

/// Nothing for a clash that may well not matter.
std::optional<Severity> severity_of(const Clash& clash, Library library, Library other,
                                    bool in_one_file) {
  switch (clash.kind) {
    case Clash::Kind::fault: return Severity::error;
    // Installed one after the other, the second file's pin replaces what the first brought.
    case Clash::Kind::requirement: return in_one_file ? Severity::error : Severity::warning;
    case Clash::Kind::extra: break;
  }
  // Only Transformers checks its extras when it runs, and the Trainer always uses Accelerate.
  if (library != Library::transformers) return std::nullopt;
  return other == Library::accelerate ? Severity::error : Severity::warning;
}

std::optional<Diagnostic> clash_of(Library library, const Pin& pin, Library other,
                                   const Pin& other_pin) {
  Diagnostic finding{Rule::clashing_pins};
  std::optional<Clash> clash = find_clash(library, pin.versions, other, other_pin.versions);
  if (clash) {
    if (pin.allows_older && clash->kind != Clash::Kind::fault) return std::nullopt;
    const std::optional<Severity> severity =
        severity_of(*clash, library, other, pin.file->path == other_pin.file->path);
    if (!severity) return std::nullopt;
    finding.severity = *severity;
    finding.message = concat(named(library, pin.versions), " does not work with ",
                             named(other, other_pin.versions), ": ", clash->cause);
  } else {
    // An installer takes the newest that is allowed, and knows nothing of a fault.
    const ReleaseSet taken = ReleaseSet::of(other_pin.versions.last());
    clash = find_clash(library, pin.versions, other, taken);
    if (!clash || clash->kind != Clash::Kind::fault) return std::nullopt;
    finding.severity = Severity::warning;
    finding.message = concat(named(library, pin.versions), " does not work with ",
                             named(other, taken), ", which a fresh install gets: ", clash->cause);
  }
  finding.help = concat("use ", named(other, clash->fitting), ", or change ", pin.place());
  return finding;
}

Diagnostic stale(Library library, std::string message, ReleaseSet target) {
  return {.rule = Rule::stale_pin,
          .severity = Severity::warning,
          .message = std::move(message),
          .help = concat("pin ", named(library, target), ", or check with `--to pinned`")};
}

auto identity(const Diagnostic& finding) {
  return std::tie(finding.span.begin, finding.message, finding.help);
}

}  // namespace

void PinReview::include(const Pin& pin) {
  const std::lock_guard lock(mutex_);
  files_.try_emplace(pin.file->path, ReviewedFile{pin.file});
}

void PinReview::add(const Pin& pin, Library library, Diagnostic finding) {
  include(pin);
  finding.key = info(library).package;
  finding.span = pin.span;
  const std::lock_guard lock(mutex_);
  std::vector<Diagnostic>& all = files_.at(pin.file->path).findings.all();
  const auto place = std::ranges::lower_bound(all, identity(finding), {}, identity);
  if (place == all.end() || identity(*place) != identity(finding))
    all.insert(place, std::move(finding));
}

void PinReview::find_clashes(const Pins& pins, const Stack& target) {
  for (const Library library : kAllLibraries) {
    for (const Library other : kAllLibraries) {
      const std::optional<Pin>& pin = pins[library];
      const std::optional<Pin>& other_pin = pins[other];
      if (library == other || !pin || !other_pin || target.has(library) || target.has(other))
        continue;
      if (pin->is_fork || other_pin->is_fork) continue;  // it may have been mended
      if (std::optional<Diagnostic> finding = clash_of(library, *pin, other, *other_pin))
        add(*other_pin, other, std::move(*finding));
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
    add(*pin, library,
        stale(library,
              concat("the project pins ", named(library, pin->versions),
                     ", but its files were checked against ", describe(library, target[library])),
              target[library]));
  }
}

void PinReview::report_outgrown(const Pin& pin, ReleaseSet target) {
  constexpr Library kLibrary = Library::transformers;
  add(pin, kLibrary,
      stale(kLibrary,
            concat("the project allows ", named(kLibrary, pin.versions),
                   ", and not all of these take the fixed files"),
            target));
}

std::optional<ReviewedFile> PinReview::take(const std::string& path) {
  const std::lock_guard lock(mutex_);
  auto file = files_.extract(path);
  return file ? std::optional(std::move(file.mapped())) : std::nullopt;
}

std::vector<ReviewedFile> PinReview::results() const {
  const std::lock_guard lock(mutex_);
  std::vector<ReviewedFile> all;
  all.reserve(files_.size());
  for (const auto& [path, file] : files_) all.push_back(file);
  return all;
}

}  // namespace trainargs
