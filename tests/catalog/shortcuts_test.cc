// The catalog's shortcuts give what the long way gives.
#include <doctest/doctest.h>

#include <limits>

#include "base/json_text.h"
#include "catalog/fields.h"
#include "catalog/schema.h"
#include "catalog/validator.h"
#include "syntax/json/json.h"

namespace trainargs {
namespace {

TEST_SUITE_BEGIN("catalog");

TEST_CASE("a member is valid just where its schema takes it") {
  const List samples{Value(),   true,
                     -2,        0,
                     1,         7,
                     0.5,       -0.5,
                     2.5,       std::numeric_limits<double>::quiet_NaN(),
                     "",        "word",
                     List(),    List{"word"},
                     Mapping(), Mapping{{"word", 1}}};
  for (const Release release : {Release{0}, Release{kReleaseCount / 2}, kLatest}) {
    for (const Field field : fields_of(release)) {
      Validator schema(field_schema(field, release));
      List values = samples;
      for (const Choice& choice : info(field).choices) values.emplace_back(choice.value);
      for (const Value& value : values) {
        INFO(name_of(field), " = ", json_line(value), " in ", name_of(release));
        CHECK(broken_keyword(field, value, release) == schema.broken_keyword(value));
      }
    }
  }
}

TEST_CASE("a default reads as the JSON parser reads it") {
  for (const Field field : kAllFields) {
    for (const FieldEra& era : info(field).eras) {
      const Value parsed = read_inner_json(era.default_json);
      const Value constant = parse_constant(era.default_json);
      CHECK(json_line(constant) == json_line(parsed));
      if (parsed.string() || parsed.number()) CHECK(constant.span().form == parsed.span().form);
    }
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace trainargs
