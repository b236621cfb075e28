// The settings of many runs. A value is kept once, and a run costs nothing for a key that it lacks.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/value.h"

namespace trainargs {

struct Setting {
  struct Use {
    std::uint32_t run;
    std::uint32_t value;  // an index into `values`
  };

  std::string key;
  List values{};            // each spelling once: 3 and 3.0 are two
  std::vector<Use> uses{};  // by rising run

  /// Whether one of so many runs lacks it, or has another value for it.
  [[nodiscard]] bool varies(std::size_t runs) const;
  /// Whether a run has a value for it that cannot be compared.
  [[nodiscard]] bool is_unknown() const;
};

class SettingsTable {
 public:
  /// Adds the next run. Of two entries with one key, the later counts.
  void add(Mapping settings);
  [[nodiscard]] std::size_t runs() const { return runs_; }

  /// In the order in which they were first seen.
  [[nodiscard]] std::vector<Setting> all() &&;

 private:
  struct Column {
    Setting setting;
    std::unordered_map<std::string, std::uint32_t> by_json{};
    std::size_t next = 0;  // the column that came after this one in the last run
  };

  [[nodiscard]] std::size_t column_of(std::string_view key, std::size_t likely);
  [[nodiscard]] static std::uint32_t index_of(Value value, Column& column);

  std::vector<Column> columns_;
  std::unordered_map<std::string, std::size_t> by_key_;
  std::uint32_t runs_ = 0;
};

}  // namespace trainargs
