// Where secrets stand in raw text.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "secrets/secret_names.h"
#include "secrets/secret_values.h"

namespace trainargs {

struct Sighting {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string_view key{};  // the name before it, if any
  bool certain = true;     // else it is hidden, but nobody is warned of it

  [[nodiscard]] std::string_view in(std::string_view text) const {
    return text.substr(begin, end - begin);
  }
};

/// Providers' keys, private keys, and the secret parts of URLs. Cheap enough for all output.
[[nodiscard]] std::vector<Sighting> find_secrets_by_look(std::string_view text);

/// Those, and the literals that a secret's name is given: `key: x`, `KEY=x`, `--key x`,
/// `${KEY:-x}`, `key = y or "x"`, `getenv("KEY", "x")`, and `K=x` where `--key $K` stands. In the
/// order of the text; none overlap.
[[nodiscard]] std::vector<Sighting> find_secrets(std::string_view text);
/// In Python code, a word without quotes is a variable and no secret.
[[nodiscard]] std::vector<Sighting> find_secrets(const Source& source);

}  // namespace trainargs
