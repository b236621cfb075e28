#pragma once

#include <string>
#include <string_view>

namespace trainargs {

/// The bytes of `<any folder>/data.pkl` in an archive of torch.save. They lie in `archive`, or if
/// they were compressed in `inflated`. Throws ReadFailure.
[[nodiscard]] std::string_view extract_torch_pickle(std::string_view archive,
                                                    std::string& inflated);

}  // namespace trainargs
