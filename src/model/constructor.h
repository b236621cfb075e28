// A model of TrainingArguments' constructor.
#pragma once

#include <array>
#include <forward_list>

#include "base/value.h"
#include "catalog/fields.h"

namespace trainargs {

/// A value for every field, in canonical spelling. The values belong to others, so that trying out
/// a set of arguments costs no allocation.
using Settings = PerField<const Value*>;

/// Keeps alive the values that were made for a Settings.
class ValuePool {
 public:
  const Value* keep(Value value) { return &values_.emplace_front(std::move(value)); }
  /// The replacement, kept, if there is one; else `original`.
  const Value* keep_or(std::optional<Value>&& replacement, const Value* original) {
    return replacement ? keep(std::move(*replacement)) : original;
  }

 private:
  std::forward_list<Value> values_;
};

/// For a field that the release lacks, the value that describes how it behaves without.
[[nodiscard]] const Settings& default_settings(Release release);

/// The fields that `derive` may change, each before those that it follows from.
inline constexpr std::array kDerivedFields{
    Field::do_eval,
    Field::eval_steps,
    Field::greater_is_better,
    Field::metric_for_best_model,
    Field::run_name,
    Field::disable_tqdm,
    Field::torch_compile_backend,
    Field::torch_compile,
    Field::dataloader_pin_memory,
    Field::average_tokens_across_devices,
};

/// Fills in what the constructor derives from other arguments. Old names must have been folded into
/// the release's current ones.
void derive(Settings& settings, Release release, bool on_one_device = false);

/// eval_strategy or its older name, whichever the release goes by.
[[nodiscard]] Field evaluation_field(Release release);

}  // namespace trainargs
