// What a rule says will happen, on which versions, and what that rests on.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/claim.h"
#include "project/configs/chain.h"

namespace trainargs {

/// Built from one of the constants below: `kCrash.of_type().doubted("code may mend it")`.
struct Prediction {
  /// What would have to stand in the place of a placeholder at the finding's span.
  enum class Slot : std::uint8_t { none, word, typed_value };

  Effect effect;
  std::optional<Library> library{};  // nothing: it holds on the release that is being judged
  ReleaseSet versions{};
  ReleaseSet possible{};
  unsigned links = bit_of(RunLink::settings);
  bool rests_on_key = false;
  Slot slot = Slot::none;
  std::string_view doubt{};  // why an assumption of the rule's own may be wrong

  /// `holding` are all versions of the library on which it holds, possible or not.
  [[nodiscard]] constexpr Prediction on(Library of, ReleaseSet holding, ReleaseSet among) const {
    Prediction next = *this;
    next.library = of;
    next.versions = holding;
    next.possible = among;
    return next;
  }
  [[nodiscard]] constexpr Prediction resting_on(RunLink link) const {
    Prediction next = *this;
    next.links |= bit_of(link);
    return next;
  }
  /// No code of the project takes the key out first.
  [[nodiscard]] constexpr Prediction of_key() const {
    Prediction next = *this;
    next.rests_on_key = true;
    return next;
  }
  /// The value is no placeholder.
  [[nodiscard]] constexpr Prediction of_value() const {
    Prediction next = *this;
    next.slot = Slot::word;
    return next;
  }
  [[nodiscard]] constexpr Prediction of_type() const {
    Prediction next = of_key();
    next.slot = Slot::typed_value;
    return next;
  }
  [[nodiscard]] constexpr Prediction of_name() const {
    return of_key().resting_on(RunLink::parser).resting_on(RunLink::arguments_class);
  }
  /// The reason must outlive the findings. An empty one is no doubt, and the first one stays.
  [[nodiscard]] constexpr Prediction doubted(std::string_view reason) const {
    Prediction next = *this;
    if (doubt.empty()) next.doubt = reason;
    return next;
  }
  [[nodiscard]] constexpr Prediction doubted_if(bool is_unsure, std::string_view reason) const {
    return is_unsure ? doubted(reason) : *this;
  }

  [[nodiscard]] constexpr bool rests_on(RunLink link) const { return (links & bit_of(link)) != 0; }
  [[nodiscard]] static constexpr unsigned bit_of(RunLink link) {
    return 1U << static_cast<unsigned>(link);
  }
};

inline constexpr Prediction kCrash{Effect::crash};
inline constexpr Prediction kLostSetting{Effect::lost_setting};
inline constexpr Prediction kAdvice{Effect::advice};
inline constexpr Prediction kNote{Effect::note};

}  // namespace trainargs
