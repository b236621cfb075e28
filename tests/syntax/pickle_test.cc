#include <array>
#include <utility>

#include "../support/reading.h"

namespace trainargs {
namespace {

using namespace std::string_view_literals;

// What tools/fixtures/reader_fixtures.py puts in, and what must come out.
constexpr std::array<std::pair<std::string_view, std::string_view>, 24> kEveryKind{{
    {"nothing", "null"},
    {"flags", "[true, false]"},
    {"integers",
     "[0, 255, 256, 65536, -1, -2147483648, 2147483648, 9223372036854775807, "
     "-9223372036854775808]"},
    {"big_integers",
     "[9223372036854775808, -9223372036854775809, 1000000000000000000000000000000]"},
    {"floats", "[5e-05, 3.0, -0.0, 1e+16, NaN, Infinity, -Infinity]"},
    {"text", "\"caf\u00e9 \u4e2d \U0001f917 \\\"a\\\"\\\\u0041\\n\""},
    {"raw", R"("<builtins.bytes>")"},
    {"tuples", "[[], [true], [1, 2], [1, 2, 3], [1, 2, 3, 4]]"},
    {"sets", R"([[], ["q_proj"], [7]])"},
    {"numbered", R"({"1": "a", "null": "b", "2.5": "c"})"},
    {"ordered", R"({"b": 1, "a": {}})"},
    {"counted", R"({"a": 1})"},
    {"by_value", R"("cosine")"},
    {"by_name", R"("PAGED_ADAMW")"},
    {"dtype", R"("bfloat16")"},
    {"devices", R"(["cpu", "cuda:1"])"},
    {"paths", R"(["/data/run", "C:\\runs\\a"])"},
    {"numpy", "[0.1, 0.10000000149011612, -1.5, -3, -128, 18446744073709551615, true]"},
    {"array", R"("<numpy.ndarray>")"},
    {"timeout", R"("<datetime.timedelta>")"},
    {"adapter", R"({"rank": 8, "targets": ["q", "v"]})"},
    {"tokenizer", R"("<__main__.TinyTokenizer>")"},
    {"shared", "[[1, 2], [1, 2]]"},
    {"cycle", R"(["start", "<a reference to itself>"])"},
}};

ReadResult member(std::string_view opcodes) { return {"a.bin", pickled_member(opcodes)}; }

TEST_CASE("every protocol and container gives the same values") {
  for (const std::string_view name : {"protocol0", "protocol1", "protocol2", "protocol3",
                                      "protocol4", "protocol5", "zip", "zip_protocol5", "legacy"}) {
    CAPTURE(name);
    const ReadResult file("training_args.bin", reader_fixture(concat(name, ".bin")));
    REQUIRE(file.root().mapping());
    CHECK(file.root().mapping()->size() == kEveryKind.size());
    CHECK((file.document && file.document->class_name == "argparse.Namespace"));
    CHECK(file.findings.all().empty());
    for (const auto& [key, expected] : kEveryKind) CHECK(file.line(key) == expected);
    CHECK(file.at("by_name").span().form == Form::enum_name);
    CHECK(file.at("dtype").span().form == Form::foreign);
    CHECK(file.at("adapter").span().form == Form::object);
  }
}

TEST_CASE("real arguments read with their nested configs, and without their tensor") {
  const ReadResult file("training_args.bin", reader_fixture("seq2seq.bin"));
  CHECK(file.findings.all().empty());
  CHECK((file.document && file.document->class_name.ends_with(".Seq2SeqTrainingArguments")));
  CHECK(file.line("learning_rate") == "0.0003");
  CHECK(file.at("lr_scheduler_type") == "cosine");
  CHECK(file.at("generation_config.num_beams") == 4);
  CHECK(file.at("accelerator_config.even_batches") == true);
  CHECK(file.at("model_init_kwargs.quantization_config.load_in_4bit") == true);
  CHECK(file.at("model_init_kwargs.quantization_config.bnb_4bit_compute_dtype") == "bfloat16");
  CHECK(file.line("class_weights") == R"("<torch.Tensor>")");
}

TEST_CASE("a pickle is told by its content under any name") {
  for (const std::string_view name : {"a.json", "a.yaml", "-"}) {
    CHECK(ReadResult(name, reader_fixture("zip.bin")).at("by_value") == "cosine");
  }
  CHECK(ReadResult("-", reader_fixture("protocol0.bin")).at("by_value") == "cosine");
}

TEST_CASE("a deflated archive reads, whatever its folder is called") {
  CHECK(ReadResult("a.bin", zip_of("any name/data.pkl", pickled_member("K\x07"))).at("x") == 7);
}

TEST_CASE("opcodes that only Python 2 or other writers use") {
  CHECK(member("S'a\\n\\x41\\\\'\n").line("x") == R"("a\nA\\")");
  CHECK(member("U\x02hi").at("x") == "hi");
  CHECK(member("T\x02\0\0\0hi"sv).at("x") == "hi");
  CHECK(member("L12L\n").at("x") == 12);
  CHECK(member("(K\x01"
               "2l")
            .line("x") == "[1, 1]");
  CHECK(member("K\x01K\x02"
               "0(NN1")
            .at("x") == 1);
  CHECK(member("(imine\nConfig\n}Va\nK\x01sb").line("x") == R"({"a": 1})");
  CHECK(member("(cmine\nConfig\no}Va\nK\x01sb").line("x") == R"({"a": 1})");
  CHECK(member("Pid\n").line("x") == R"("<external data>")");
  CHECK(member("\x82\x07").line("x") == R"("<copyreg.extension_7>")");
}

TEST_CASE("slots are attributes") {
  CHECK(member("cmine\nConfig\n)\x81N}Va\nK\x01s\x86"
               "b")
            .line("x") == R"({"a": 1})");
}

TEST_CASE("an object that is built from positional arguments is left out by class") {
  CHECK(member("cvllm\nSamplingParams\n(K\x01K\x02K\x03tR").line("x") ==
        R"("<vllm.SamplingParams>")");
}

TEST_CASE("a dict with tuples for keys is left out") {
  CHECK(member("})Ns").line("x") == R"("<builtins.dict>")");
}

TEST_CASE("an unexpected import is named, and never run") {
  const Sandbox box;
  const std::string command = pickled(concat("touch ", box.path("ran")));
  for (const std::string& name :
       {std::string("cos\nsystem\n"), concat(pickled("os"), pickled("system"), "\x93")}) {
    const ReadResult file = member(concat(name, command, "\x85R"));
    REQUIRE(file.findings.all().size() == 1);
    CHECK(file.findings.all()[0].rule == Rule::unexpected_import);
    CHECK(contains(file.findings.all()[0].message, "`os.system`"));
    CHECK(file.line("x") == R"("<os.system>")");
  }
  CHECK(!box.exists("ran"));
}

TEST_CASE("an import is named even where its result is thrown away") {
  for (const std::string_view name : {"__builtin__\neval", "subprocess\nPopen", "torch\nload"}) {
    CHECK(member(concat("c", name, "\n)R0N")).findings.mentions(Rule::unexpected_import, ""));
  }
}

TEST_CASE("each malformed pickle gets its cause") {
  const auto refused = [](std::string_view opcodes, std::string_view words) {
    ReadResult("a.bin", concat("\x80\x02", opcodes)).check_refused(Rule::corrupt_file, words);
  };
  refused("\xFF", "an unknown opcode at byte 2");
  refused("\x80\x06N.", "newer than 5");
  refused(".", "without its operands");
  refused("Nt.", "without its mark");
  refused("h\x05.", "a reference to nothing");
  refused("Np-1\n.", "memo index");
  refused("}(Nu.", "a key without a value");
  refused("}Na.", "wrong kind of container");
  refused("(Ne.", "without a container");
  refused("NNb.", "no object");
  refused("NN\x93.", "a name that is no string");
  refused("c\xFF\nName\n.", "a name that is not UTF-8");
  refused("(o.", "without a class");
  refused("Fx\n.", "malformed float");
  refused("Ix\n.", "malformed integer");
  refused("V\\u12\n.", "malformed escape");
  refused("Sa\n.", "without quotes");
  refused(concat(pickled("\xFF"), "."), "not UTF-8");
  refused(concat("}", pickled("\xFF"), "Ns."), "not UTF-8");
}

TEST_CASE("lists that grow by turns keep their items in order") {
  // Two lists, remembered as 1 and 2, and then fetched again for each item.
  std::string opcodes = "]q\x01]q\x02\x86";
  List rising;
  List falling;
  for (char item = 1; item <= 70; ++item) {
    opcodes += {'h', 1, 'K', item, 'a', '0', 'h', 2, 'K', static_cast<char>(100 - item), 'a', '0'};
    rising.emplace_back(int{item});
    falling.emplace_back(100 - item);
  }
  CHECK(member(opcodes).at("x") == Value(List{rising, falling}));
}

TEST_CASE("a long run of plain values is read whole") {
  std::string opcodes = "(";
  List expected;
  for (int item = 0; item < 700; ++item) {
    opcodes += concat(pickled(std::to_string(item)), "q\x05", "N\x88\x89K\x09h\x05");
    expected.insert(expected.end(),
                    {std::to_string(item), {}, true, false, 9, std::to_string(item)});
  }
  CHECK(member(opcodes + "l").at("x") == Value(expected));
}

}  // namespace
}  // namespace trainargs
