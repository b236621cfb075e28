// What each source says of a library's version, and how sources that disagree are weighed. Where
// the project may use either of two versions, both stay possible.
#pragma once

#include <map>
#include <vector>

#include "project/pins/pins.h"
#include "syntax/requirements/dependencies.h"

namespace trainargs {

/// How surely a list of packages is what the training runs on.
enum class PinRank : std::uint8_t {
  locked,
  required,
  alternative,  // a file for another platform or purpose
  extra,        // a group that only adds to what is required
  installed,    // by a Dockerfile, or a script that sets the project up
  aside,        // by one for a single job or machine, which says nothing of the others
  unrelated,
};

struct PinClaim {
  PinRank rank;
  Dependency asked;
  Pin pin;
  std::size_t origin = 0;  // the same for one file and those that it includes
};

struct PinFile {
  std::shared_ptr<const Source> source;
  DependencyFile kind;
  std::vector<Dependency> asked{};  // whichever package
};

struct Claims {
  std::vector<PinFile> files;
  std::map<Library, std::vector<PinClaim>> by_library;
  std::optional<Pin> unknown_repository;
  std::vector<UnreadPin> unread;

  /// Passes over a package that is none of our libraries.
  void add(const Dependency& asked, const std::shared_ptr<const Source>& file, PinRank rank,
           std::size_t origin = 0);
};

/// The versions of the catalog that stand for those in the range.
[[nodiscard]] ReleaseSet versions_in(Library library, const VersionRange& range);

[[nodiscard]] Pin pin_for(Library library, const Dependency& asked,
                          const std::shared_ptr<const Source>& file);

/// Allows what either does, and points at the narrower, or else the first.
[[nodiscard]] Pin either(const Pin& first, const Pin& second);

/// Whether an install leaves the versions that are there, as pip does with one that will do.
[[nodiscard]] bool leaves_alone(const PinClaim& install, const Pin& there);

/// An outer pin holds where the inner ones name no version, unless it cannot go with them.
void inherit(Pins& inner, const Pins& outer);

[[nodiscard]] Pins weigh(const Claims& claims, const Pins& outer);

}  // namespace trainargs
