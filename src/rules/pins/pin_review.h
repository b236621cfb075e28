// The findings about a project's pins. Many files share a pin, so they are collected and told once.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "project/pins/pins.h"

namespace trainargs {

struct ReviewedFile {
  std::shared_ptr<const Source> source;
  Diagnostics findings{};
};

/// Safe for several threads.
class PinReview {
 public:
  /// Lists the file, even if it gets no finding.
  void include(const Pin& pin);
  /// Among the libraries that `target` leaves to their pins.
  void find_clashes(const Pins& pins, const Stack& target);
  /// The pins that rule out `target`.
  void find_stale(const Pins& pins, const Stack& target);
  /// The pin allows `target`, but also a release that refuses a file since it was fixed.
  void report_outgrown(const Pin& pin, ReleaseSet target);

  /// Takes the file out of the results. Nothing if it is not among them.
  [[nodiscard]] std::optional<ReviewedFile> take(const std::string& path);
  /// In an order that does not depend on that of the calls.
  [[nodiscard]] std::vector<ReviewedFile> results() const;

 private:
  void add(const Pin& pin, Library library, Diagnostic finding);

  mutable std::mutex mutex_;
  std::map<std::string, ReviewedFile> files_;
};

}  // namespace trainargs
