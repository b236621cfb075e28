// Fields that Python code reads or sets on an object of arguments.
#include "base/text.h"
#include "rules/missing_names.h"
#include "rules/rules.h"

namespace trainargs {

void check_attributes(const Subject& subject, Findings& findings) {
  for (const Entry& entry : subject.config().entries()) {
    const Field field = *entry.key.field();
    if (subject.release() <= info(field).releases.last() || subject.is_own_key(entry.key)) continue;
    const Deprecation& deprecation = *deprecation_of(field);
    Finding& finding = report_removed({subject, entry, Library::transformers, "",
                                       ReleaseSet::of(subject.release()), info(field).releases},
                                      findings);
    finding.with_help(deprecation.successor == field
                          ? std::string(deprecation.help)
                          : concat("`", name_of(deprecation.successor), "` replaced it"));
    // An attribute that is assigned, or read under a guard, may be the code's own.
    if (deprecation.step == StepKind::rename) {
      finding.with_fix(rename_key(entry, name_of(deprecation.successor)),
                       finding.prediction.effect == Effect::crash);
    }
  }
}

}  // namespace trainargs
