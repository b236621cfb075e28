#include "syntax/yaml/yaml.h"

#include "../support/reading.h"
#include "syntax/yaml/yaml_scalar.h"

namespace trainargs {
namespace {

ReadResult yaml(std::string_view text) { return {"a.yaml", text}; }

TEST_CASE("plain YAML scalars resolve as in PyYAML") {
  CHECK(yaml("[no, On, TRUE, y, n, tRue, 'no', ~, null, None]").line() ==
        R"([false, true, true, "y", "n", "tRue", "no", null, null, "None"])");
  CHECK(yaml("[010, 09, 0x1F, 0b11, 0o7, 1_000, +5, -0, 1:30, 1:75, 0x-1]").line() ==
        R"([8, "09", 31, 3, "0o7", 1000, 5, 0, 90, "1:75", "0x-1"])");
  CHECK(yaml("[1e-5, 1.0e-5, 1.0e5, 1.e+2, .5, -.5, 5., 1.2.3, -.inf, .nan, nan]").line() ==
        R"(["1e-5", 1e-05, "1.0e5", 100.0, 0.5, "-.5", 5.0, "1.2.3", -Infinity, NaN, "nan"])");
}

TEST_CASE("a float can be respelled so that PyYAML reads it") {
  CHECK(yaml_float_text("7e-6") == "7.0e-6");
  CHECK(yaml_float_text("1.5E3") == "1.5E+3");
  CHECK(yaml_float_text("0.5") == "0.5");
}

TEST_CASE("YAML tags decide the type, and an unknown one gives an unknown value") {
  CHECK(yaml("[!!float 1e-5, !!str 1, !!int '3', !!str null]").line() ==
        R"([1e-05, "1", 3, "null"])");
  CHECK(yaml("a: !ENV HOME").at("a").unknown());
}

TEST_CASE("what yaml.dump makes of an object reads like its pickle") {
  const ReadResult file = yaml(R"(!!python/object:transformers.training_args.TrainingArguments
optim: &id001 !!python/object/apply:transformers.training_args.OptimizerNames
- adamw_torch
again: *id001
one: !!python/tuple [true]
path: !!python/object/apply:pathlib.PosixPath [/, data, run]
device: !!python/object/apply:torch.device [cuda, 0]
call: !!python/object/apply:os.getenv [HOME]
)");
  CHECK(file.line() == R"({"optim": "adamw_torch", "again": "adamw_torch", "one": [true], )"
                       R"("path": "/data/run", "device": "cuda:0", "call": "<os.getenv>"})");
  CHECK((file.document && file.document->class_name.ends_with(".TrainingArguments")));
}

TEST_CASE("YAML escapes and block scalars give UTF-8") {
  CHECK(yaml(R"("\N\_\xe9\u4e2d")").root() == "\u0085\u00a0\u00e9\u4e2d");
  CHECK(yaml("a: |\n  x\n  y\nb: >-\n  x\n  y\n").line() == R"({"a": "x\ny\n", "b": "x y"})");
}

TEST_CASE("an empty YAML value does not take the next key's text") {
  CHECK(yaml("a:\nnullable: 1\nb:\nnull: 2\nc:").line() ==
        R"({"a": null, "nullable": 1, "b": null, "null": 2, "c": null})");
}

TEST_CASE("of duplicate YAML keys the last wins") {
  const ReadResult file = yaml("a: 1\nb: 2\na: 3\n");
  CHECK(file.line() == R"({"a": 3, "b": 2})");
  CHECK(file.findings.mentions(Rule::duplicate_key, "a"));
  CHECK(file.position() == "1:1");
}

TEST_CASE("merge keys apply in PyYAML's order, and are no duplicates") {
  const ReadResult file = yaml(R"(x: &x {a: 1, b: 1}
y: &y {a: 2, c: 2}
own: {b: 9, <<: *x}
list: {<<: [*x, *y]}
twice: {<<: *x, <<: *y}
quoted: {"<<": 1}
)");
  CHECK(file.at("own") == json(R"({"a": 1, "b": 9})"));
  CHECK(file.at("list") == json(R"({"a": 1, "b": 1, "c": 2})"));
  CHECK(file.at("twice") == json(R"({"a": 2, "b": 1, "c": 2})"));
  CHECK(file.at("quoted") == json(R"({"<<": 1})"));
  CHECK(file.findings.all().empty());
}

TEST_CASE("every YAML value knows its place, whatever ends the lines") {
  for (const std::string_view end : {"\n", "\r\n", "\r"}) {
    const ReadResult file = yaml(concat("\xEF\xBB\xBF# \u00e9", end, "a: no  # why", end,
                                        "b: 'it''s'", end, "c: [1, 2]", end, "d: &n !!float 3", end,
                                        "e: *n", end, "f: null", end, "g: |", end, "  x", end));
    CHECK(file.source_of("a") == "no");
    CHECK(file.source_of("b") == "'it''s'");
    CHECK(file.source_of("c") == "[1, 2]");
    CHECK(file.source_of("d") == "3");
    CHECK(file.source_of("e") == "*n");
    CHECK(file.source_of("f") == "null");
    CHECK(file.at("g") == "x\n");
    CHECK(file.at("a").span().form == Form::plain);
    CHECK(file.at("b").span().form == Form::quoted);
    CHECK(file.at("e").span().form == Form::block);
    CHECK(file.at("g").span().form == Form::block);
  }
}

TEST_CASE("markers around one YAML document are harmless, but a second is refused") {
  for (const std::string_view text : {"---\na: 1\n...\n", "a: 1\n---\n", "a: 1\n---\n# end\n"}) {
    CHECK(yaml(text).at("a") == 1);
  }
  yaml("a: 1\n---\nb: 2\n").check_refused(Rule::syntax_error, "several YAML documents");
  yaml("a: 1\n---\n---\nb: 2\n").check_refused(Rule::syntax_error, "several YAML documents");
  CHECK(yaml("# only a comment\n").root().is_null());
}

TEST_CASE("a stray comma ends the reading") {
  yaml(",").check_refused(Rule::syntax_error);
  yaml("{a: 1},").check_refused(Rule::syntax_error);
}

TEST_CASE("a YAML syntax error has a cause and a place") {
  const auto refused = [](std::string_view text, std::string_view words, std::string_view place) {
    const ReadResult file = yaml(text);
    file.check_refused(Rule::syntax_error, words);
    CHECK(file.position() == place);
  };
  refused("a: \"open\nb: 1\n", "never closed", "1:4");
  refused("a: 'open\nb: 1\n", "never closed", "1:4");
  refused("a:\n\tb: 1\n", "tab", "2:1");
  refused("a: b: c\n", "no key can end", "1:5");
  refused("a: &x [*x]\n", "contains it", "1:8");
  refused("a: *x\n", "not defined", "1:4");
  refused("a: {{ value }}\n", "template", "1:5");
  refused("<<: 1\n", "only mappings", "1:5");
  refused(
      "a: 1\n\x04"
      "b: 2\n",
      "control character", "2:1");
}

}  // namespace
}  // namespace trainargs
