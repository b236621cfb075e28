// What rules write. A finding has no severity until it is weighed (rules/weigh.h).
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "rules/prediction.h"

namespace trainargs {

struct Finding {
  Prediction prediction;
  Rule rule{};
  std::string key{};  // dotted
  Span span{};
  std::string message{};
  std::optional<Release> release{};  // of Transformers, that was being judged
  std::string help{};
  std::vector<RelatedPlace> related{};
  std::vector<Edit> fix{};
  bool fix_is_safe = true;

  Finding& with_help(std::string text);
  Finding& with_more_help(std::string_view text);
  /// Does nothing for a span that points nowhere, as that of a default.
  Finding& with_related(const Span& place, std::string label);
  /// An edit is not `safe` if it is a guess, or changes the training.
  Finding& with_fix(Edit edit, bool safe = true);

  /// By the rule's word alone, before any link is looked into.
  [[nodiscard]] Claim claim() const;
};

class Findings {
 public:
  Findings() = default;
  explicit Findings(Release judged) : release_(judged) {}

  /// The reference holds until the next finding is added.
  Finding& add(const Prediction& prediction, Rule rule, std::string_view key, const Span& span,
               std::string message);
  /// Adds those of `more` whose rule has not spoken of their key yet.
  void add_new(const Findings& more);

  /// All that `rules` add rests on an assumption, which `doubt` speaks against unless it is empty.
  template <typename Rules>
  void doubting(std::string_view doubt, const Rules& rules) {
    const std::string_view outer = std::exchange(doubt_, doubt.empty() ? doubt_ : doubt);
    rules();
    doubt_ = outer;
  }

  [[nodiscard]] const std::vector<Finding>& all() const { return all_; }

 private:
  std::vector<Finding> all_;
  std::optional<Release> release_;
  std::string_view doubt_;
};

}  // namespace trainargs
