// A class of arguments or a trainer that is imported from where a version does not have it.
#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"
#include "rules/missing_names.h"
#include "rules/rules.h"

namespace trainargs {

void check_import(const Code& code, const Versions& versions, ReleaseSet at_top,
                  std::string_view home, Findings& findings) {
  const bool is_from_top = std::ranges::count(code.symbol, '.') == 1;
  const Release newest = versions.possible.last();
  if (!is_from_top || at_top.empty() || at_top.contains(newest)) return;
  const std::string_view name = last_part(code.symbol, '.');
  findings
      .add(versions.unless(at_top).resting_on(RunLink::arguments_class), Rule::subclass_fields, {},
           code.span, concat(title_of(versions.library, newest), " has no `", code.symbol, "`"))
      .with_help(home.empty() ? concat("it is in ", describe(versions.library, at_top))
                              : concat("write `from ", home, " import ", name, "`"));
}

void check_class_import(const Subject& subject, Findings& findings) {
  const Config& config = subject.config();
  const ClassInfo* known = config.code ? find_class(config.class_name) : nullptr;
  if (!known) return;
  const Versions versions(known->library, subject.stack());
  // The class's own rules report one that no version has.
  if ((versions.possible & known->versions).empty()) return;
  ReleaseSet at_top;
  for (const VersionedName& home : known->homes) {
    if (!contains(home.name, ".")) at_top = at_top | home.versions;
  }
  check_import(*config.code, versions, at_top, home_of(*known, versions.possible.last()), findings);
}

}  // namespace trainargs
