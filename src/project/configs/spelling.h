// The many ways in which one value of a field is written or stored.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "catalog/fields.h"
#include "model/constructor.h"

namespace trainargs {

/// Text such as "${RATE}" or Hydra's "???", which something fills in before the Trainer sees it.
[[nodiscard]] bool is_unknown_text(std::string_view text);
/// Such text, or an unknown.
[[nodiscard]] inline bool is_unknown(const Value& value) {
  return value.string() ? is_unknown_text(*value.string()) : value.unknown() != nullptr;
}

/// With a number for each unquoted `1e-6` in it, which PyYAML reads as text and OmegaConf does not.
/// Nothing if it has none.
[[nodiscard]] std::optional<Value> with_exponents_read(const Value& value);

/// The value in a type that the constructor takes, where it plainly means one: `no` for "no",
/// `1e-5` for a float, a JSON string for a mapping. A `stored` value, which a run has used, becomes
/// what Python acted on: (True,) is true. Nothing if there is nothing to repair.
[[nodiscard]] std::optional<Value> repaired(Field field, const Value& value, Release release,
                                            bool stored);

/// The one spelling that stands for all that the constructor treats alike, and that it takes back.
/// Nothing if the value has that spelling already.
[[nodiscard]] std::optional<Value> canonical(Field field, const Value& value, Release release);

/// A value `repaired`, and that made `canonical`. Each is the value itself, or lives in the pool.
struct Spellings {
  const Value* typed;
  const Value* canonical;
};
[[nodiscard]] Spellings spellings_of(Field field, const Value& value, Release release, bool stored,
                                     ValuePool& pool);

/// The words of "a b" or of ["a", "b"].
[[nodiscard]] std::vector<std::string_view> words_of(const Value& value);

}  // namespace trainargs
