// The findings of many files, with equal ones told once.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "report/style.h"

namespace trainargs {

/// "4.36 (2), 4.46 (9)".
[[nodiscard]] std::string counted(const std::map<std::string, std::size_t>& counts);

/// It holds no secret.
class Digest {
 public:
  struct Kind {
    Severity severity;
    Rule rule;
    std::string message;
    std::string help;
    std::size_t count = 0;
    std::vector<std::string> first_places{};

    /// "a.py:3, b.py:9 and 2 more", from the place at `first` on.
    [[nodiscard]] std::string places(std::size_t first = 0) const;
  };

  /// Returns the kind of each finding. They stay where they are while more are added.
  std::vector<const Kind*> add(const Sources& sources, const Diagnostics& findings);
  void add(const Digest& more);

  /// The gravest first, and then the most common.
  [[nodiscard]] std::vector<const Kind*> kinds(Severity least) const;
  /// Text or Markdown. Of each rule only the most common warnings are told, unless it is verbose.
  [[nodiscard]] std::string told(const Style& style, Severity least, Severity most) const;
  /// A line for each rule: its count, its severity and its name.
  [[nodiscard]] std::string statistics(Severity least) const;
  /// "3 cannot-carry, 9 trainer-change".
  [[nodiscard]] std::string rules(Severity least) const;

 private:
  Kind& kind_like(const Kind& one);
  [[nodiscard]] std::vector<Kind> totals(Severity least) const;

  std::map<std::tuple<Severity, Rule, std::string, std::string>, Kind> kinds_;
};

}  // namespace trainargs
