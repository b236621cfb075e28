// The shell reader, and the line between a launcher and its script.
#include "syntax/shell/shell.h"

#include <algorithm>

#include "../support/sandbox.h"
#include "base/failure.h"
#include "syntax/shell/launch.h"

namespace trainargs {
namespace {

std::string shown(std::string text) {
  std::ranges::replace(text, kUnknownPart, '?');
  return text;
}

/// Words between bars, commands between semicolons, and a question mark for each unknown part.
std::string commands_of(std::string_view script) {
  std::vector<std::string> commands;
  for (const Command& command : read_shell(script, 0)) {
    std::vector<std::string> words;
    for (const Word& word : command) words.push_back(word.text);
    commands.push_back(join(words, "|"));
  }
  return shown(join(commands, "; "));
}

/// The script, the names of its flags and the launch config.
std::string launched(std::string_view script) {
  const std::optional<CommandLine> line = launched_script(read_shell(script, 0).back());
  if (!line) return "nothing";
  std::string text = line->script;
  for (const Flag& flag : line->flags) text += concat(" --", flag.name);
  if (line->launch_config) text += concat(" with ", line->launch_config->text);
  return shown(text);
}

}  // namespace

TEST_CASE("words, quotes and continuations") {
  CHECK(commands_of("a \\\n  b \\\r\n  c # d\ne#f") == "a|b|c; e#f");
  CHECK(commands_of(R"(a "b c" 'd $e' f\ g "" "\"h\"")") == R"(a|b c|d $e|f g||"h")");
  CHECK(commands_of("a && b || c | d; e &") == "a; b; c; d; e");
  CHECK(commands_of("X=1 a >log 2>&1 b <in") == "a|b");
  CHECK_THROWS_AS(static_cast<void>(read_shell("a 'b", 0)), ReadFailure);
}

TEST_CASE("literal variables are followed") {
  CHECK(commands_of("A=1\nexport B=\"$A 2\"\nrun $B \"${B}\"") == "run|1|2|1 2");
  CHECK(commands_of("A=x; A+=y; run $A") == "run|xy");
  CHECK(commands_of("A=(--a 'b c' # why\n)\nA+=(d)\nrun \"${A[@]}\"") == "run|--a|b c|d");
}

TEST_CASE("any other expansion is unknown") {
  CHECK(commands_of("run $HOME/x $(a \")\") `b` ${C:-1} $((1 + N)) $1") == "run|?/x|?|?|?|?|?");
  CHECK(commands_of("A=1; if t; then A=2; in $A; fi; run $A") == "t; in|2; run|?");
  CHECK(commands_of("A=1; t && A=2; run $A") == "t; run|?");
  CHECK(commands_of("A=1; for A in 2 3; do run $A; done") == "run|?");
  CHECK(commands_of("A=1 t; run $A") == "t; run|?");
}

TEST_CASE("bash's rarer forms give their value or none, and never their spelling") {
  CHECK(commands_of("A=8; B=$[$A/(2*2)]; run $B $[A * (N + 1)] x") == "run|2|?|x");
  CHECK(commands_of(R"(run $'a b' $'it\'s\n' $"c d" "$'e'")") == "run|a b|?|c d|$'e'");
  for (const std::string_view change : {"let A=A*2", "((A *= 2))", "(( A++ ))", "declare -i A=2*4",
                                        "printf -v A %d 2", "mapfile A"}) {
    CAPTURE(change);
    CHECK(commands_of(concat("A=1; B=3; ", change, "; run $A $B")).ends_with("run|?|3"));
  }
}

TEST_CASE("here-documents hold no commands") {
  CHECK(commands_of("cat <<'END' >f\nit's a --b\nEND\nrun") == "cat; run");
}

TEST_CASE("eval and bash -c are read, unless their text is only a part") {
  CHECK(commands_of("C='run --a 1'; eval $C; srun bash -c \"$C\"") == "run|--a|1; run|--a|1");
  CHECK(commands_of(R"(submit bash -c \"cd x\")") == R"(submit|bash|-c|"cd|x")");
}

TEST_CASE("a launcher's flags are not the script's") {
  CHECK(launched("torchrun --standalone --nnodes 1 --master_port=1 t.py --a 1") == "t.py --a");
  CHECK(launched("python3 -u -m torch.distributed.run --nproc_per_node 2 t.py --a") == "t.py --a");
  CHECK(launched("deepspeed --include localhost:0 t.py --deepspeed z") == "t.py --deepspeed");
  CHECK(launched("accelerate launch --config_file c.yaml --debug t.py --a") ==
        "t.py --a with c.yaml");
  CHECK(launched("srun --gpus 8 torchrun $ARGS t.py --a") == "t.py --a");
  CHECK(launched("torchrun --nnodes 1 -m pkg.train --a") == "pkg.train --a");
  CHECK(launched("conda run -n env python t.py --a") == "t.py --a");
  CHECK(launched("echo python t.py --a") == "nothing");
}

TEST_CASE("a job submitter's flags are not the script's") {
  CHECK(launched(R"(python submit.py --seed x -- cd a \&\& torchrun t.py --a \&\& ls --b)") ==
        "t.py --a");
}

}  // namespace trainargs
