// Which release a file was made for. No file records it.
#pragma once

#include <string>

#include "catalog/releases.h"
#include "project/configs/config.h"

namespace trainargs {

/// Whether the config holds the attributes of a constructed arguments object.
[[nodiscard]] bool is_snapshot(const Config& config);

/// Whether the class is TrainingArguments or Seq2SeqTrainingArguments itself.
[[nodiscard]] bool is_stock_class(std::string_view class_name);

/// The releases that fit a snapshot best; never empty. A development build gets both neighbours.
[[nodiscard]] ReleaseSet detect_releases(const Config& snapshot);

/// The same, or those that something else attests.
[[nodiscard]] ReleaseSet source_releases(const Config& snapshot);

/// The releases that have every Trainer field of a written config; perhaps none.
[[nodiscard]] ReleaseSet releases_with_fields(const Config& config);

/// For a written config: the release nearest to `target` that takes it with the least deprecated.
[[nodiscard]] Release assume_source(const Mapping& arguments, const Value* fsdp_config,
                                    Release target);

}  // namespace trainargs
