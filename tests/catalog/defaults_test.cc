#include <doctest/doctest.h>

#include "base/json_text.h"
#include "catalog/fields.h"
#include "syntax/json/json.h"

namespace trainargs {
namespace {

TEST_SUITE_BEGIN("catalog");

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
