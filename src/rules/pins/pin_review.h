// The findings about a project's pins. Many files share a pin, so they are collected and told once.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "project/pins/pins.h"
#include "rules/check.h"

namespace trainargs {

struct ReviewedFile {
  Sources sources;
  Diagnostics findings{};
};

/// Safe for several threads.
class PinReview {
 public:
  /// Lists the file, even if it gets no finding.
  void include(const Pin& pin);
  /// What could not be read, is newer than the catalog, or clashes. Only the libraries that
  /// `target` leaves to their pins count.
  void find_faults(const Pins& pins, const Stack& target);
  /// The pins that rule out `target`.
  void find_stale(const Pins& pins, const Stack& target);
  /// The pin allows versions that lack a setting of `user`. The newest such setting is reported.
  void add_need(const Pin& pin, const Need& need, const Source& user);

  /// In an order that does not depend on that of the calls.
  [[nodiscard]] std::vector<ReviewedFile> results() const;

 private:
  struct Neediest {
    Pin pin;
    Need need;
    std::string user;
    std::string place;
  };
  using Files = std::map<std::string, ReviewedFile>;

  void add(const Source& file, Diagnostics findings);

  mutable std::mutex mutex_;
  Files files_;
  std::map<std::pair<std::string, std::uint32_t>, Neediest> needs_;  // by the pin's place
};

}  // namespace trainargs
