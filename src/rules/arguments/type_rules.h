// The type of a single argument.
#pragma once

#include "rules/subject.h"

namespace trainargs {

struct Argument {
  const Subject& subject;
  Field field;
  const Entry& entry;
  const Value& value;  // as written
  Types types;
};

inline constexpr std::string_view kMayGoUnread = "the run may never read it";

/// Whether the run may never look at a value that code gives, or only for its truth.
[[nodiscard]] bool may_go_unread(const Argument& a);

/// Whether the value can still be used.
[[nodiscard]] bool passes_type_rules(const Argument& a, Findings& findings);

}  // namespace trainargs
