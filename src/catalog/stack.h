// The versions of the libraries that a run stands on.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/library_tables.h"

namespace trainargs {

inline constexpr std::array<Library, kLibraryCount> kAllLibraries = [] {
  std::array<Library, kLibraryCount> all{};
  for (std::size_t i = 0; i < kLibraryCount; ++i) all[i] = static_cast<Library>(i);
  return all;
}();

[[nodiscard]] inline const LibraryInfo& info(Library library) {
  return kLibraries[static_cast<std::size_t>(library)];
}
[[nodiscard]] inline const LibraryVersion& info(Library library, Release version) {
  return info(library).versions[version.index];
}

/// By package name, in any case and with `_` or `.` for `-`.
[[nodiscard]] std::optional<Library> find_library(std::string_view package);

[[nodiscard]] Release newest(Library library);
[[nodiscard]] ReleaseSet all_versions(Library library);

/// "0.24.0", or "0.16.0 to 0.19.1, 0.21.0".
[[nodiscard]] std::string describe(Library library, ReleaseSet versions);

/// The leading numbers of "4.57", "v0.24.0" or "1.0.0.dev0"; those that are missing are 0.
[[nodiscard]] std::optional<VersionNumber> parse_version_number(std::string_view text);

/// The version that stands for the number: the newest for a number beyond the catalog, and nothing
/// for one before it.
[[nodiscard]] std::optional<Release> version_of(Library library, const VersionNumber& number);

/// Whether the number belongs to a later minor release than any in the catalog.
[[nodiscard]] bool is_beyond_catalog(Library library, const VersionNumber& number);

/// The versions that stand for some number from `from` up to, but without, `below`.
[[nodiscard]] ReleaseSet versions_between(Library library, const VersionNumber& from,
                                          const VersionNumber& below);

/// What a version asks of `other`; null if it asks nothing.
[[nodiscard]] const Requirement* requirement(Library library, Release version, Library other);

/// For each library the versions that are allowed, or nothing: then it is left out.
class Stack {
 public:
  /// The newest of every library.
  [[nodiscard]] static Stack latest();
  /// One release of Transformers, with the rest left out.
  [[nodiscard]] static Stack of(Release release);

  /// Empty if the library is left out.
  [[nodiscard]] ReleaseSet operator[](Library library) const { return at(library).versions; }
  [[nodiscard]] bool has(Library library) const { return !(*this)[library].empty(); }
  /// Whether the library was set by name. `latest` has every library, and shows none to be in use.
  [[nodiscard]] bool names(Library library) const { return at(library).named; }
  [[nodiscard]] bool empty() const { return *this == Stack(); }
  /// The newest allowed version; nothing if the library is left out.
  [[nodiscard]] std::optional<Release> newest_of(Library library) const;

  /// The newest allowed release of Transformers; nothing if that is left out.
  [[nodiscard]] std::optional<Release> release() const { return newest_of(Library::transformers); }

  /// An empty set leaves the library out.
  Stack& set(Library library, ReleaseSet versions);
  /// This stack, with the libraries that it leaves out taken from `other`.
  [[nodiscard]] Stack filled_from(const Stack& other) const;

  /// The library's versions; if it is left out, those that go with the rest, or else all.
  [[nodiscard]] ReleaseSet possible(Library library) const;

  bool operator==(const Stack&) const = default;

 private:
  struct Member {
    ReleaseSet versions;
    bool named = false;
    bool operator==(const Member&) const = default;
  };
  [[nodiscard]] const Member& at(Library library) const {
    return members_.at(static_cast<std::size_t>(library));
  }

  std::array<Member, kLibraryCount> members_{};
};

struct ParsedStack {
  Stack stack;
  std::vector<Library> beyond_catalog{};  // for these, the newest that we know stands in
  std::string fault{};                    // if not empty, why the text is no stack
};

/// Takes "latest", "4.57", "trl=0.24" and "4.57,trl=0.24.0,accelerate=latest". A minor release
/// stands for all of its patches.
[[nodiscard]] ParsedStack parse_stack(std::string_view text);

/// "Transformers 4.57, TRL 0.23.0 to 0.24.0".
[[nodiscard]] std::string describe(const Stack& stack);

/// As `parse_stack` takes it, with the newest allowed version of each library: "4.57,trl=0.24.0".
[[nodiscard]] std::string spell(const Stack& stack);

}  // namespace trainargs
