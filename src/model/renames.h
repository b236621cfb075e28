// What the value of an old field means under its successor: the steps of schemas/deprecations.json.
#pragma once

#include <optional>

#include "model/constructor.h"

namespace trainargs {

/// Whether the old name's value wins over the successor's. Null, zero and "auto" mean "not set".
[[nodiscard]] bool overrides_successor(const Value& old);

/// Whether the value, moved to the successor, says there what it said. A null or a 0 for "not set"
/// would be a value there.
[[nodiscard]] bool keeps_meaning_when_renamed(const Value& old);

/// The successor's value once the old field is folded into it; nothing if the old value changes
/// nothing, or if the step needs more than these two values.
[[nodiscard]] std::optional<Value> folded_value(const Deprecation& deprecation, const Value& old,
                                                const Value& successor);

/// Whether the release goes by `warmup_ratio`, and not by `warmup_steps`.
[[nodiscard]] bool ratio_decides_warmup(const Value& ratio, const Value& steps, Release release);

/// Folds each old field whose successor has arrived in the release, as its constructor does.
void fold_old_fields(Settings& settings, Release release, ValuePool& pool);

}  // namespace trainargs
