#include "catalog/clashes.h"

#include "base/text.h"

namespace trainargs {
namespace {

bool concerns(const KnownFault& fault, Library library, Release version, Library other) {
  return fault.library == library && fault.other == other && fault.versions.contains(version);
}

ReleaseSet fitting_versions(Library library, Release version, Library other) {
  const Requirement* asked = requirement(library, version, other);
  ReleaseSet fitting = asked ? asked->allowed : all_versions(other);
  for (const KnownFault& fault : kKnownFaults) {
    if (concerns(fault, library, version, other)) fitting = fitting - fault.others;
  }
  return fitting;
}

}  // namespace

bool builds_on_transformers(Library library) {
  const Requirement* asked = requirement(library, newest(library), Library::transformers);
  return asked && !asked->optional;
}

std::optional<Clash> find_clash(Library library, ReleaseSet versions, Library other,
                                ReleaseSet others) {
  if (versions.empty() || others.empty()) return std::nullopt;
  for (const Release version : versions) {
    if (!(fitting_versions(library, version, other) & others).empty()) return std::nullopt;
  }
  const ReleaseSet fitting = fitting_versions(library, versions.last(), other);
  for (const KnownFault& fault : kKnownFaults) {
    if (concerns(fault, library, versions.last(), other) && fault.others.contains(others.last()))
      return Clash{Clash::Kind::fault, std::string(fault.cause), fitting};
  }
  const Requirement& asked = *requirement(library, versions.last(), other);
  return Clash{asked.optional ? Clash::Kind::extra : Clash::Kind::requirement,
               concat("it needs ", info(other).package, asked.specifier), fitting};
}

}  // namespace trainargs
