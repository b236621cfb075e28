// The key of a mapping's entry.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "catalog_ids.h"

namespace trainargs {

/// The field of that name, if any release of TrainingArguments has had one.
[[nodiscard]] std::optional<Field> find_field(std::string_view name);

/// Text that does not change, and that stays where it is when the key moves. Most keys name a
/// field. Such a key is looked up once, when it is made, and then shares the catalog's text.
class Key : public std::string_view {
 public:
  // Implicit, so that text reads as a key.
  Key() = default;
  Key(std::string_view text);
  Key(const std::string& text) : Key(std::string_view(text)) {}
  Key(const char* text) : Key(std::string_view(text)) {}
  Key(Field field)
      : std::string_view(kFieldNames[static_cast<std::size_t>(field)]), field_(field) {}

  Key(const Key& other) : std::string_view(other), field_(other.field_) {
    if (owns_text()) copy_text();
  }
  Key(Key&& other) noexcept
      : std::string_view(std::exchange(other.view(), {})),
        field_(std::exchange(other.field_, kNoField)) {}
  Key& operator=(Key other) noexcept {
    std::swap(view(), other.view());
    std::swap(field_, other.field_);
    return *this;
  }
  ~Key() {
    if (owns_text()) std::allocator<char>().deallocate(const_cast<char*>(data()), size());
  }

  [[nodiscard]] std::optional<Field> field() const {
    return field_ == kNoField ? std::nullopt : std::optional(field_);
  }
  [[nodiscard]] bool is(Field field) const { return field_ == field; }

  void remove_prefix(size_type) = delete;
  void remove_suffix(size_type) = delete;
  void swap(std::string_view&) = delete;

 private:
  static constexpr auto kNoField = static_cast<Field>(kFieldCount);
  static_assert(kFieldCount <= UINT8_MAX);

  [[nodiscard]] std::string_view& view() { return *this; }
  [[nodiscard]] bool owns_text() const { return field_ == kNoField && !empty(); }
  void copy_text();

  Field field_ = kNoField;
};

}  // namespace trainargs
