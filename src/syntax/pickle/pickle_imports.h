#pragma once

#include <string_view>

namespace trainargs::pickle {

/// Whether a pickle of training arguments has an everyday reason to name this global. It says
/// nothing about safety: any class can run code when it is loaded.
[[nodiscard]] bool is_expected_import(std::string_view name);

/// The functions through which torch pickles a tensor.
[[nodiscard]] bool is_tensor_builder(std::string_view name);

/// "torch.bfloat16" and the like.
[[nodiscard]] bool is_torch_dtype(std::string_view name);

}  // namespace trainargs::pickle
