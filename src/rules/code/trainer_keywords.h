// The fix for keywords that a trainer of TRL now reads from its config.
#pragma once

#include <vector>

#include "catalog/classes.h"
#include "rules/code/module_subject.h"

namespace trainargs {

struct MovedKeyword {
  std::string_view keyword;
  std::string_view field;
};

/// Moves the keywords of the subject's call to where its arguments are made, and makes those of the
/// class `config` if they are the stock ones.
void offer_move_to_config(const Subject& subject, const ClassInfo& config,
                          const std::vector<MovedKeyword>& keywords, Finding& finding);

}  // namespace trainargs
