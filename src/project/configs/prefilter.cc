#include "project/configs/prefilter.h"

#include "base/not_found.h"
#include "base/text.h"
#include "catalog/fields.h"
#include "catalog/fsdp_keys.h"
#include "project/configs/dialect.h"
#include "project/configs/python_prefilter.h"

namespace trainargs {
namespace {

bool is_in_name(char c) { return is_word_character(c) || c == '-'; }

/// Looks only at the word before each colon.
bool has_our_keys(std::string_view text) {
  std::size_t fields = 0;
  bool telling = false;
  bool under_arguments_key = false;
  for (std::size_t colon = text.find(':'); colon != kNone; colon = text.find(':', colon + 1)) {
    std::size_t end = colon;
    while (end > 0 && (text[end - 1] == '"' || text[end - 1] == '\'' || text[end - 1] == ' ' ||
                       text[end - 1] == '\\'))
      --end;
    std::size_t begin = end;
    bool is_compound = false;
    for (; begin > 0 && is_word_character(text[begin - 1]); --begin)
      is_compound |= text[begin - 1] == '_';
    const std::string_view key = text.substr(begin, end - begin);
    if (find_field(key)) {
      ++fields;
      telling = telling || !is_common_word(key);
    }
    under_arguments_key = under_arguments_key || key.ends_with("args") ||
                          key.ends_with("rguments") || key.ends_with("_config") ||
                          key == "_target_";
    if (telling && (fields >= kFieldsOfARecipe || under_arguments_key)) return true;
    if ((is_compound || key == "xla") && (is_telling_key(key) || find_fsdp_key(key))) return true;
  }
  return false;
}

bool has_launcher(std::string_view text) {
  return contains(text, "accelerate") || contains(text, "torchrun") ||
         contains(text, "deepspeed") || contains(text, "python");
}

bool sources_a_file(std::string_view text) {
  return contains(text, "source ") || text.starts_with(". ") || contains(text, "\n. ") ||
         contains(text, " . ");
}

}  // namespace

bool has_trainer_flags(std::string_view text) {
  for (std::size_t at = text.find("--"); at != kNone; at = text.find("--", at)) {
    const std::size_t begin = at += 2;
    while (at < text.size() && is_in_name(text[at])) ++at;
    if (at > begin &&
        is_trainers_own_name(with_underscores(std::string(text.substr(begin, at - begin)))))
      return true;
  }
  return false;
}

bool may_be_ours(std::string_view text, Syntax syntax) {
  if (text.substr(0, 4).find('\0') != kNone) return true;  // UTF-16 or UTF-32
  switch (syntax) {
    case Syntax::json:
    case Syntax::yaml: return has_our_keys(text);
    case Syntax::shell:
      return has_trainer_flags(text) || has_launcher(text) || sources_a_file(text);
    case Syntax::markdown: return has_trainer_flags(text) || code_may_be_ours(text);
    case Syntax::python: return code_may_be_ours(text) || may_use_removed_name(text);
    case Syntax::pickle: break;
  }
  return false;
}

}  // namespace trainargs
