// A model of what the Trainer does with its settings, as far as that has changed.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/trainer_changes.h"
#include "model/constructor.h"

namespace trainargs {

/// Settings in the hands of one release's Trainer.
struct Training {
  Release release;
  Settings settings;
};

/// One change, for the models that go from one way to another.
struct Shift {
  std::string_view before;
  std::string_view after;
  std::vector<std::size_t> families;  // places in kModelFamilies
};

/// Of the families that both releases have, those of the model's class. All, if we do not know it.
[[nodiscard]] std::vector<std::size_t> families_of(std::string_view architecture, Release before,
                                                   Release after);

/// "Llama, Qwen2 and Mistral".
[[nodiscard]] std::string describe_families(const std::vector<std::size_t>& families);

/// Whether the run has the settings to which the change matters. An unknown value has not.
[[nodiscard]] bool is_touched(const TrainerChange& change, const Training& training);

/// The shift of the most families comes first.
[[nodiscard]] std::vector<Shift> shifts(const TrainerChange& change, const Training& before,
                                        const Training& after,
                                        const std::vector<std::size_t>& families);

struct Remedy {
  Field field;
  Value value;      // of the whole field
  std::string key;  // dotted
  std::string_view json;
};

/// The setting with which `after` goes the old way, if there is one.
[[nodiscard]] std::optional<Remedy> compensation(const TrainerChange& change, const Shift& shift,
                                                 const Training& after);

}  // namespace trainargs
