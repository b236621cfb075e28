#include "rules/pins/code_limits.h"

#include <algorithm>

#include "catalog/clashes.h"

namespace trainargs {
namespace {

/// Judges the input by one version, with the newest of what goes with that.
Limits limits_on(const Input& input, CheckOptions options, Library library, Release version) {
  options.has_target = true;
  options.stack = Stack().set(library, ReleaseSet::of(version));
  options.stack.set(Library::transformers,
                    ReleaseSet::of(options.stack.possible(Library::transformers).last()));
  const bool is_only_imported = library == Library::peft || library == Library::accelerate;
  if (is_only_imported && !input.module) return {};
  Limits limits = limits_in(
      is_only_imported ? check(*input.module, input.sources, options) : check(input, options),
      input.sources);
  std::erase_if(limits, [&](const Limit& limit) { return limit.library != library; });
  return limits;
}

bool goes_with(Library library, Release version, const Stack& others) {
  return std::ranges::none_of(kCoreLibraries, [&](Library other) {
    const ReleaseSet one = ReleaseSet::of(version);
    return other != library && (find_clash(library, one, other, others[other]) ||
                                find_clash(other, others[other], library, one));
  });
}

/// Chooses one version of each library from `next` on, the newest that leave the rest a choice.
bool choose_newest(Stack& stack, std::size_t next) {
  if (next == kCoreLibraries.size()) return true;
  const Library library = kCoreLibraries.at(next);
  const ReleaseSet all = stack[library];
  for (ReleaseSet left = all; !left.empty(); left = left - ReleaseSet::of(left.last())) {
    stack.set(library, ReleaseSet::of(left.last()));
    if (goes_with(library, left.last(), stack) && choose_newest(stack, next + 1)) return true;
  }
  stack.set(library, all);
  return all.empty() && choose_newest(stack, next + 1);
}

bool can_be_installed(Stack stack) { return choose_newest(stack, 0); }

}  // namespace

Limits limits_in(const Diagnostics& findings, const Sources& sources) {
  Limits limits;
  for (const Diagnostic& finding : findings.all()) {
    const Claim& claim = finding.claim;
    if (!claim.is_failure() || claim.versions.empty()) continue;
    const Source& source = sources[finding.span.source];
    limits.push_back({claim.library, claim.versions, claim.is_guessed,
                      place_of(source.path, Locator(source), finding.span), finding.message});
  }
  return limits;
}

Limits limits_of(const Input& input, const CheckOptions& options) {
  // A name's finding tells all versions that lack it, and most others only the one that is judged.
  constexpr int kMostSteps = 4;
  Limits limits;
  for (const Library library : kCoreLibraries) {
    ReleaseSet left = all_versions(library);
    std::array<NameSet, 2> failing_at_end;
    Limits found;
    for (const bool from_newest : {true, false}) {
      for (int step = 0; step < kMostSteps && !left.empty(); ++step) {
        const Release end = from_newest ? left.last() : left.first();
        for (Limit& limit : limits_on(input, options, library, end)) {
          left = left - limit.refusing;
          if (limit.refusing == ReleaseSet::of(end))
            failing_at_end.at(from_newest).insert(limit.place);
          found.push_back(std::move(limit));
        }
        if (left.contains(end)) break;
      }
    }
    // What fails on old and new versions alike is a fault of the code, and bounds nothing.
    std::ranges::copy_if(found, std::back_inserter(limits), [&](const Limit& limit) {
      return !failing_at_end[0].contains(limit.place) || !failing_at_end[1].contains(limit.place);
    });
  }
  return limits;
}

Narrowed narrowed_by(Stack start, const Limits& limits) {
  Narrowed narrowed{start};
  for (const bool of_guesses : {false, true}) {
    for (const Limit& limit : limits) {
      if (limit.is_guessed != of_guesses || !start.has(limit.library)) continue;
      const ReleaseSet left = narrowed.stack[limit.library] - limit.refusing;
      if (left == narrowed.stack[limit.library]) continue;
      if (!left.empty() && can_be_installed(Stack(narrowed.stack).set(limit.library, left))) {
        narrowed.stack.set(limit.library, left);
      } else if (!of_guesses) {
        narrowed.unmet.push_back(&limit);
      }
    }
  }
  return narrowed;
}

Stack without_clashes(Stack stack) {
  Stack newest = stack;
  if (!choose_newest(newest, 0)) return stack;
  for (const Library library : kCoreLibraries) {
    ReleaseSet kept;
    for (const Release version : stack[library]) {
      if (version <= newest[library].last() && goes_with(library, version, stack))
        kept = kept | ReleaseSet::of(version);
    }
    stack.set(library, kept);
  }
  return stack;
}

}  // namespace trainargs
