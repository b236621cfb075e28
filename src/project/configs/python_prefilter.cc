#include "project/configs/python_prefilter.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/system/system.h"
#include "base/text.h"
#include "catalog/api.h"
#include "catalog/fields.h"
#include "catalog/successors.h"
#include "project/index/import_graph.h"

namespace trainargs {
namespace {

/// Several times faster than `find` where the first letter is a common one.
bool holds(std::string_view text, std::string_view word) {
  return os::find_linearly(text, word) != kNone;
}

/// Faster still, for words that have a `rare` letter.
bool holds_any(std::string_view text, char rare, std::initializer_list<std::string_view> words) {
  for (std::size_t at = text.find(rare); at != kNone; at = text.find(rare, at + 1)) {
    for (const std::string_view word : words) {
      const std::size_t before = word.find(rare);
      if (at >= before && text.substr(at - before).starts_with(word)) return true;
    }
  }
  return false;
}

/// Whether `accepts` takes the name after some `owner`, which ends in a dot.
bool has_member(std::string_view text, std::string_view owner, const auto& accepts) {
  for (std::size_t at = 0; (at = os::find_linearly(text, owner)) != kNone;) {
    text.remove_prefix(at + owner.size());
    const auto is_in_path = [](char c) { return is_word_character(c) || c == '.'; };
    if (accepts(std::string_view(text.begin(), std::ranges::find_if_not(text, is_in_path))))
      return true;
  }
  return false;
}

bool is_removed_field(std::string_view path) {
  const std::string_view name = path.substr(0, path.find('.'));
  const std::optional<Field> field = find_field(name);
  return field && !has(kLatest, *field);
}

bool is_removed_import(std::string_view path) {
  const std::optional<Importable> found = find_importable(path);
  return found && !found->versions.contains(newest(found->library));
}

bool imports_removed_name(std::string_view text) {
  const std::string lines = import_lines(text);
  return std::ranges::any_of(split(lines, "\n"), [](std::string_view line) {
    const std::vector<std::string_view> words = split(line);
    return api_library(words[0]) && std::ranges::any_of(words, [&](std::string_view word) {
             return is_removed_import(word.data() == words[0].data() ? std::string(word)
                                                                     : concat(words[0], ".", word));
           });
  });
}

}  // namespace

bool calls_our_classes(std::string_view text) {
  return holds(text, "TrainingArguments(") ||
         (holds(text, "from trl") && (holds(text, "Config(") || holds(text, "Trainer(")));
}

bool code_may_be_ours(std::string_view text) {
  if (text.substr(0, 4).find('\0') != kNone) return true;  // UTF-16 or UTF-32
  // The last three show a class of the project's own, whatever its name, or a command.
  return holds_any(text, 'T', {"TrainingArguments", "Trainer(", "Trainer)", "Trainer as "}) ||
         holds(text, "from trl") || holds(text, "import trl") ||
         holds_any(text, 'z', {"_train_batch_size"}) || holds_any(text, 'y', {"n_strategy"}) ||
         holds_any(text, 'w', {"warmup_ratio"});
}

bool names_a_library(std::string_view text) {
  return holds(text, "transformers") || holds(text, "peft") || holds(text, "accelerate");
}

bool may_use_removed_name(std::string_view text) {
  if (has_member(text, "args.", is_removed_field)) return true;
  if (!names_a_library(text)) return false;
  const auto is_given = [&](const LoadingKeyword& keyword) { return holds(text, keyword.name); };
  return imports_removed_name(text) || holds(text, "Accelerator(") ||
         has_member(text, "transformers.",
                    [](std::string_view path) {
                      return is_removed_import(concat("transformers.", path));
                    }) ||
         (holds(text, "from_pretrained(") && std::ranges::any_of(kLoadingKeywords, is_given));
}

}  // namespace trainargs
