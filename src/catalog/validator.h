#pragma once

#include <memory>
#include <string>

#include "base/value.h"
#include "catalog/fields.h"

namespace trainargs {

/// RapidJSON's validator for one schema. Not for use by two threads at once.
class Validator {
 public:
  explicit Validator(const Value& schema);
  Validator(Validator&& other) noexcept;
  Validator& operator=(Validator&& other) noexcept;
  Validator(const Validator&) = delete;
  Validator& operator=(const Validator&) = delete;
  ~Validator();

  /// The first keyword of the schema that the value breaks; empty if it is valid.
  [[nodiscard]] std::string broken_keyword(const Value& value);

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

/// Validates one member of a training_args.json against the published schema. Each field's part is
/// compiled when it is first needed: the whole schema would cost more than a conversion does.
[[nodiscard]] std::string broken_keyword(Field field, const Value& value, Release release);

}  // namespace trainargs
