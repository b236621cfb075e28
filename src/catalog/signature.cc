#include "catalog/signature.h"

#include <algorithm>

#include "base/text.h"

namespace trainargs {

CallShape CallShape::parse(std::string_view text) {
  const std::vector<std::string_view> words = split(text);
  return {std::stoul(std::string(words.front())),
          {words.begin() + 1, words.end() - 1},
          false,
          words.back().substr(1)};
}

Signature Signature::parse(std::string_view text) {
  Signature signature;
  bool is_after_star = false;
  for (const std::string_view word : split(text)) {
    if (word == "**") {
      signature.takes_more_keywords = true;
    } else if (word.starts_with('*')) {
      signature.takes_more_positions = word.size() > 1;
      is_after_star = true;
    } else {
      signature.parameters.push_back(
          {word.substr(0, word.find('=')), word.ends_with('='), is_after_star});
    }
  }
  return signature;
}

const Signature::Parameter* Signature::find(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

std::size_t Signature::positions() const {
  return static_cast<std::size_t>(
      std::ranges::count(parameters, false, &Parameter::is_keyword_only));
}

std::string Signature::refusal_of(const CallShape& call) const {
  for (const std::string_view keyword : call.keywords) {
    if (!takes(keyword)) return concat("takes no `", keyword, "`");
  }
  if (call.positional > positions() && !takes_more_positions) {
    return concat("takes ", count_of(positions(), "argument"), ", not ",
                  std::to_string(call.positional));
  }
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const Parameter& parameter = parameters[at];
    const bool by_position = at < call.positional && !parameter.is_keyword_only;
    const bool by_keyword = among(call.keywords, parameter.name);
    if (by_position && by_keyword) return concat("gets `", parameter.name, "` twice");
    if (!by_position && !by_keyword && !parameter.has_default && !call.unpacks)
      return concat("needs `", parameter.name, "`");
  }
  return {};
}

std::string Signature::spelled() const {
  std::string text = "self";
  for (const Parameter& parameter : parameters)
    text += concat(", ", parameter.name, parameter.has_default ? "=..." : "");
  return text;
}

}  // namespace trainargs
