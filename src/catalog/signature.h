// Whether Python can give a call's arguments to a function's parameters.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace trainargs {

struct CallShape {
  std::size_t positional = 0;
  std::vector<std::string_view> keywords{};
  bool unpacks = false;       // so it may give more
  std::string_view caller{};  // the library's method that makes it

  /// From "2 return_outputs @training_step".
  [[nodiscard]] static CallShape parse(std::string_view text);
};

/// Without `self`.
struct Signature {
  struct Parameter {
    std::string_view name;
    bool has_default = false;
    bool is_keyword_only = false;
  };

  std::vector<Parameter> parameters{};
  bool takes_more_positions = false;
  bool takes_more_keywords = false;

  /// From "model inputs return_outputs= *args only= **".
  [[nodiscard]] static Signature parse(std::string_view text);

  [[nodiscard]] const Parameter* find(std::string_view name) const;
  [[nodiscard]] std::size_t positions() const;
  [[nodiscard]] bool takes(std::string_view keyword) const {
    return takes_more_keywords || find(keyword);
  }
  /// Why Python refuses the call, as in "takes no `start_time`"; empty if it does not.
  [[nodiscard]] std::string refusal_of(const CallShape& call) const;
  /// "self, logs, start_time=...".
  [[nodiscard]] std::string spelled() const;
};

}  // namespace trainargs
