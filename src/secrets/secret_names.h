// The names under which a secret stands. They are listed in schemas/secrets.json.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace trainargs {

/// Which values of a name are secrets.
enum class Secrecy : std::uint8_t {
  none,
  if_random,  // `judge_token`, like `pad_token`, mostly holds something else
  if_drawn,   // `token` is also a piece of text
  always,
};

[[nodiscard]] Secrecy secrecy_of(std::string_view name);

/// `hub_token`, `WANDB_API_KEY`, `wandb-api-key`, `token`; not `pad_token`.
[[nodiscard]] inline bool is_secret_key(std::string_view key) {
  return secrecy_of(key) >= Secrecy::if_drawn;
}

/// The last letter of the next word that every secret's name has one of; else the text's end.
[[nodiscard]] std::size_t find_telling_word(std::string_view text, std::size_t from);

}  // namespace trainargs
