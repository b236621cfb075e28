// What a secret looks like, and where one stands in raw text of any syntax.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace trainargs {

/// `hub_token`, `WANDB_API_KEY`, `wandb-api-key`; not `pad_token`.
[[nodiscard]] bool is_secret_key(std::string_view key);

/// Text that stands for a secret and is none: `$HF_TOKEN`, `<token>`, `YOUR_TOKEN`, `xxx`.
[[nodiscard]] bool is_placeholder(std::string_view text);

struct Sighting {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string_view key{};  // the name before it, if any
  bool certain = true;     // else it is hidden, but nobody is warned of it

  [[nodiscard]] std::string_view in(std::string_view text) const {
    return text.substr(begin, end - begin);
  }
};

/// Tokens with a telltale prefix, and passwords in URLs. Cheap enough for all output.
[[nodiscard]] std::vector<Sighting> find_secrets_by_look(std::string_view text);

/// Those, and what follows a secret's name: `key: x`, `"key": "x"`, `KEY=x`, `--key x`,
/// `${KEY:-x}`, and `K=x` where `--key $K` stands. In the order of the text; none overlap.
[[nodiscard]] std::vector<Sighting> find_secrets(std::string_view text);

}  // namespace trainargs
