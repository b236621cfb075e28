// A name that some versions of a class lack: a field, a trainer's keyword or an attribute.
#pragma once

#include <string_view>

#include "rules/subject.h"

namespace trainargs {

struct VersionedKey {
  const Subject& subject;
  const Entry& entry;
  Library library;
  std::string_view owner;  // the class that messages name; empty for TrainingArguments
  ReleaseSet possible;
  ReleaseSet having;
  ReleaseSet taking_any{};   // these have `**kwargs`
  bool matters = true;       // the run would be another without the setting
  std::string_view doubt{};  // whether the class is the one that the key goes to

  [[nodiscard]] bool is_taken_by(Release version) const {
    return (having | taking_any).contains(version);
  }
  /// From the newest possible version, that is.
  [[nodiscard]] bool is_removed() const {
    return !is_taken_by(possible.last()) && having.first() < possible.last();
  }
};

/// What comes of a name that the class lacks, and the words that end a message about it.
struct Consequence {
  Prediction prediction;
  std::string_view words{};
};
[[nodiscard]] Consequence consequence_of(const Subject& subject, std::string_view key,
                                         bool matters = true);

/// Whether code may read the field of the arguments that the call makes.
[[nodiscard]] bool is_read_in_project(const Code& code, std::string_view key);

/// "TRL 0.24.0".
[[nodiscard]] std::string title_of(Library library, Release version);

/// Why a fix is only offered.
[[nodiscard]] std::string refusal_of_fix(std::string_view version, bool has_target);

Finding& report_removed(const VersionedKey& key, Findings& findings);
/// `lacking` names the versions that do not have it, unless it is empty.
Finding& report_too_new(const VersionedKey& key, std::string_view lacking, Findings& findings);

/// A rename is a guess where the other name may have a value already.
void offer_rename(const Subject& subject, const Entry& entry, std::string_view name,
                  Finding& finding, bool safe = true);

}  // namespace trainargs
