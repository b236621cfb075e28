// What a value of a subclass's field means, where versions differ on that.
#pragma once

#include <functional>
#include <optional>

#include "model/classes/subclass.h"

namespace trainargs {

/// Gives the run's value of another field; null if it has none.
using Lookup = std::function<const Value*(std::string_view)>;

/// The meaning that the newest of the class's versions gives the value; null if it means itself.
[[nodiscard]] const Meaning* meaning_of(const Subclass& subclass, std::string_view name,
                                        const Value& value, const Lookup& lookup);

/// The value in the spelling of the newest versions that there are.
[[nodiscard]] Value meant(const Subclass& subclass, std::string_view name, const Value& value,
                          const Lookup& lookup);

/// What leaving the field out means; nothing if the class has no constant default for it.
[[nodiscard]] std::optional<Value> meant_default(const Subclass& subclass, std::string_view name,
                                                 const Lookup& lookup);

/// The value that says how the class behaves while it lacks a field of later versions. Unless the
/// catalog says otherwise, a field arrives with a default that changes nothing.
[[nodiscard]] std::optional<Value> value_before_arrival(const Subclass& subclass,
                                                        std::string_view name);

/// Whether nothing reads the field, because the feature that it tunes is off.
[[nodiscard]] bool is_switched_off(const Subclass& subclass, std::string_view name,
                                   const Lookup& lookup);

/// Equal, but for the list that some versions put around a single value.
[[nodiscard]] bool means_the_same(const Value& left, const Value& right);

}  // namespace trainargs
