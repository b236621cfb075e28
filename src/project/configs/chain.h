// How a config's settings get to a trainer, and how sure each step of that is.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace trainargs {

enum class Confidence : std::uint8_t {
  guessed,
  declared,  // the user or the format says so
  proved,    // read from the code
};

struct Evidence {
  Confidence confidence = Confidence::guessed;
  std::string doubt{};  // why it is only guessed, for the help of a finding; may be empty
};

/// What a finding can rest on.
enum class RunLink : std::uint8_t {
  settings,         // they are meant for a Trainer, and reach it as they are written
  parser,           // it treats a name that its classes lack as Parser::extra_names says
  arguments_class,  // it takes no more than we know of it
  library,          // it is the published one, in a version of the catalog
  group_trainer,    // TRL's own trainer samples the groups of GRPO or RLOO
  deepspeed,        // a library's trainer starts it
  launcher_flags,   // none that we do not see overrides the launch config
};
inline constexpr std::size_t kRunLinkCount = 7;

/// What reads a command's flags or a recipe's keys into the classes.
struct Parser {
  enum class ExtraNames : std::uint8_t { refused, dropped };

  ExtraNames extra_names = ExtraNames::refused;
  bool converts_text = false;  // as TrlParser does, so that the string "1e-6" is a number
  /// The script, if every name that its parser takes is known; else empty.
  std::string closed_in{};
};

/// Some evidence takes a search of the project, so each link is worked out when it is asked for.
class Chain {
 public:
  using Inquiry = std::function<Evidence()>;
  using KeyInquiry = std::function<Evidence(std::string_view key)>;

  /// Nothing speaks against a link that was never set.
  [[nodiscard]] Evidence operator[](RunLink link) const {
    const Inquiry& inquiry = links_.at(static_cast<std::size_t>(link));
    return inquiry ? inquiry() : Evidence{Confidence::declared};
  }
  /// That the key reaches the class with its name and type: no code of the project takes it out.
  [[nodiscard]] Evidence of_key(std::string_view key) const {
    return keys_ ? keys_(key) : Evidence{Confidence::declared};
  }

  void set(RunLink link, Inquiry inquiry) {
    links_.at(static_cast<std::size_t>(link)) = std::move(inquiry);
  }
  void set(RunLink link, Evidence evidence) {
    set(link, [evidence = std::move(evidence)] { return evidence; });
  }
  void set_keys(KeyInquiry inquiry) { keys_ = std::move(inquiry); }

  Parser parser{};

 private:
  std::array<Inquiry, kRunLinkCount> links_{};
  KeyInquiry keys_{};
};

}  // namespace trainargs
