#pragma once

#include <string>
#include <string_view>

namespace trainargs {

/// The bytes of `<any folder>/data.pkl` in an archive of torch.save. Throws ReadFailure.
[[nodiscard]] std::string extract_torch_pickle(std::string_view archive);

}  // namespace trainargs
