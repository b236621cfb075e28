#include "compare/settings_table.h"

#include <algorithm>
#include <utility>

#include "base/json_text.h"
#include "base/text.h"

namespace trainargs {

bool Setting::varies(std::size_t runs) const {
  return uses.size() < runs || std::ranges::any_of(uses, [&](Use use) {
           return use.value != uses[0].value && values[use.value] != values[uses[0].value];
         });
}

bool Setting::is_unknown() const { return std::ranges::any_of(values, holds_unknown); }

std::size_t SettingsTable::column_of(std::string_view key, std::size_t likely) {
  if (likely < columns_.size() && columns_[likely].setting.key == key) return likely;
  const auto [found, is_new] = by_key_.try_emplace(std::string(key), columns_.size());
  if (is_new) columns_.push_back({{found->first}});
  return found->second;
}

std::uint32_t SettingsTable::index_of(Value value, Column& column) {
  Setting& setting = column.setting;
  const auto [found, is_new] =
      column.by_json.try_emplace(concat(value.unknown() ? "?" : "", json_line(value)),
                                 static_cast<std::uint32_t>(setting.values.size()));
  if (is_new) setting.values.push_back(std::move(value));
  return found->second;
}

void SettingsTable::add(Mapping settings) {
  // Runs have their keys in much the same order, which saves most look-ups.
  std::size_t last = 0;
  for (Entry& entry : settings) {
    const std::size_t index = column_of(entry.key, columns_.empty() ? 0 : columns_[last].next);
    columns_[std::exchange(last, index)].next = index;
    std::vector<Setting::Use>& uses = columns_[index].setting.uses;
    if (!uses.empty() && uses.back().run == runs_) uses.pop_back();
    const std::uint32_t value = index_of(std::move(entry.value), columns_[index]);
    uses.push_back({runs_, value});
  }
  ++runs_;
}

std::vector<Setting> SettingsTable::all() && {
  std::vector<Setting> settings;
  settings.reserve(columns_.size());
  for (Column& column : columns_) settings.push_back(std::move(column.setting));
  return settings;
}

}  // namespace trainargs
