#include <array>
#include <random>

#include "../support/sandbox.h"
#include "catalog/fields.h"

namespace trainargs {
namespace {

TEST_CASE("a key knows its field, and no other text passes for one") {
  for (const Field field : kAllFields) {
    const std::string name(info(field).name);
    CHECK(Key(name).field() == field);
    CHECK(Key(field) == name);
    for (std::size_t at = 0; at < name.size(); ++at) {
      std::string slip = name;
      slip[at] = '?';
      CHECK_FALSE(Key(slip).field());
    }
  }
  CHECK_FALSE(Key("").field());
}

TEST_CASE("a key outlives the text that it was made of, and its copies") {
  for (const std::string_view text : {"", "x", "seed", "a name that is in no table of ours"}) {
    std::optional<Key> first(std::string{text});
    Key copy = *first;
    const std::string_view view = copy;
    first.reset();
    Key moved = std::move(copy);
    CHECK(view == text);
    moved = moved.substr(0, 4);
    CHECK(moved == text.substr(0, 4));
    CHECK(moved.field().has_value() == (text == "seed"));
  }
}

TEST_CASE("a value of any type may take the place of any other, or of what holds it") {
  const List samples{Value(),
                     true,
                     7,
                     0.5,
                     std::string(40, 'x'),
                     BigInteger{"99999999999999999999"},
                     List{1},
                     Mapping{{"seed", "a"}},
                     Unknown{Unknown::Kind::object, std::string(40, 'g')}};
  for (const Value& wanted : samples) {
    for (Value value : samples) {
      value = wanted;
      CHECK(json_line(value) == json_line(wanted));
    }
    Value holder = List{wanted, wanted};
    holder = std::move(holder.list()->back());
    CHECK(json_line(holder) == json_line(wanted));
  }
}

TEST_CASE("of keys that stand twice, the first keeps its place and the last gives the value") {
  const std::array<std::string_view, 5> names{"seed", "optim", "own_a_name", "own_b_name", ""};
  std::mt19937 draw(1);
  for (int round = 0; round < 300; ++round) {
    Mapping mapping;
    Mapping expected;
    for (int count = static_cast<int>(draw() % 6); count > 0; --count) {
      mapping.push_back({names.at(draw() % names.size()), count});
      set_member(expected, mapping.back().key, count);
    }
    const std::size_t given = mapping.size();
    CHECK(merge_duplicates(mapping).size() == given - expected.size());
    CHECK(json_line(mapping) == json_line(expected));
  }
}

}  // namespace
}  // namespace trainargs
