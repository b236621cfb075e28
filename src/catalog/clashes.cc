#include "catalog/clashes.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/api.h"

namespace trainargs {
namespace {

bool concerns(const auto& fault, Library library, Release version, Library other) {
  return fault.library == library && fault.other == other && fault.versions.contains(version);
}

bool is_made_by(const LackedUse& lacked, std::string_view trainer) {
  return lacked.trainer.empty() || lacked.trainer == trainer;
}

ReleaseSet fitting_versions(Library library, Release version, Library other,
                            std::string_view trainer) {
  const Requirement* asked = requirement(library, version, other);
  ReleaseSet fitting = asked ? asked->allowed : all_versions(other);
  for (const KnownFault& fault : kKnownFaults) {
    if (concerns(fault, library, version, other)) fitting = fitting - fault.others;
  }
  for (const LackedUse& lacked : kLackedUses) {
    if (concerns(lacked, library, version, other) && is_made_by(lacked, trainer))
      fitting = fitting - lacked.others;
  }
  return fitting;
}

std::string cause_of(const LackedUse& lacked) {
  const std::vector<std::string_view> words = split(lacked.use, "()");
  std::string_view callee = words[0].substr(words[0].find('.') + 1);
  if (callee.ends_with(".__init__")) callee = callee.substr(0, callee.find('.'));
  return concat(words.size() == 1 ? concat("it imports `", lacked.use, "`")
                                  : concat("it passes `", words[1], "` to `", callee, "`"),
                ", which this ", info(lacked.other).title, " lacks");
}

}  // namespace

bool builds_on_transformers(Library library) {
  const Requirement* asked = requirement(library, newest(library), Library::transformers);
  return asked && !asked->optional;
}

std::optional<Clash> find_clash(Library library, ReleaseSet versions, Library other,
                                ReleaseSet others, std::string_view trainer) {
  if (versions.empty() || others.empty()) return std::nullopt;
  for (const Release version : versions) {
    if (!(fitting_versions(library, version, other, trainer) & others).empty()) return std::nullopt;
  }
  const ReleaseSet fitting = fitting_versions(library, versions.last(), other, trainer);
  for (const KnownFault& fault : kKnownFaults) {
    if (concerns(fault, library, versions.last(), other) && fault.others.contains(others.last()))
      return Clash{Clash::Kind::fault, std::string(fault.cause), fitting};
  }
  const Requirement* asked = requirement(library, versions.last(), other);
  const auto lacked = std::ranges::find_if(kLackedUses, [&](const LackedUse& one) {
    return concerns(one, library, versions.last(), other) && is_made_by(one, trainer) &&
           one.others.contains(others.last());
  });
  if (lacked != kLackedUses.end() && (!asked || asked->allowed.contains(others.last())))
    return Clash{Clash::Kind::fault, cause_of(*lacked), fitting};
  return Clash{asked->optional ? Clash::Kind::extra : Clash::Kind::requirement,
               concat("it needs ", info(other).package, asked->specifier), fitting};
}

}  // namespace trainargs
