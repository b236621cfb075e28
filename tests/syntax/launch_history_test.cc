// What the lines around a launch say of it.
#include <doctest/doctest.h>

#include "../support/checking.h"
#include "syntax/shell/launches.h"

namespace trainargs {
namespace {

/// Each launch's folder: "?" if unknown, and from "@" if it starts at the script's own.
std::string folders_of(const std::vector<CommandLine>& launches) {
  std::vector<std::string> folders;
  folders.reserve(launches.size());
  for (const CommandLine& line : launches) {
    folders.push_back(concat(line.folder_starts_at_script ? "@" : "", line.folder.value_or("?"),
                             line.follows_download ? "+" : ""));
  }
  return join(folders, "|");
}

std::vector<CommandLine> script_launches(const std::string& script, Diagnostics& findings) {
  return launches_in(read_shell(script, 0), {"run.sh", Syntax::shell, script}, findings);
}

std::string notebook_folders(std::initializer_list<std::string_view> lines) {
  std::string code;
  std::vector<Magic> magics;
  for (const std::string_view line : lines) {
    magics.push_back({span_of(code.size(), code.size() + line.size(), 0)});
    code += concat(line, "\n");
  }
  return folders_of(launches_in_notebook(code, magics));
}

TEST_CASE("a launch knows the folder that real commands lead to, and whether they download") {
  const std::initializer_list<std::pair<std::string, std::string>> cases{
      {"# cd a; git clone x\necho cd a wget\npython t.py", ""},
      {"python t.py\ncd a/./b/ || exit\npython t.py\ncd ../../..\npython t.py", "|a/b|.."},
      {"D=src\ncd -P $D\npython t.py\ncd /opt/x\npython t.py\ncd -\npython t.py", "src|/opt/x|src"},
      {"pushd a >/dev/null\npython t.py\npopd\npython t.py", "a|"},
      {"cd $HOME\npython t.py\ncd a\npython t.py\ncd /a\npython t.py", "?|?|/a"},
      {"cd\npython t.py", "?"},
      {"cd ~/a\npython t.py", "?"},
      {"(cd a && python t.py)\npython t.py", "a|"},
      {"cd a && python t.py\npython t.py", "a|a"},
      {"[ -d a ] && cd a && python t.py\npython t.py", "a|?"},
      {"if x; then\n cd a\n python t.py\nfi\npython t.py", "a|?"},
      {"for s in 1 2; do\n cd a\n python t.py\n cd ..\ndone\npython t.py", "a|"},
      {"case $1 in\n a) cd a; python t.py;;\nesac\npython t.py", "a|?"},
      {"go() {\n python t.py\n}\ncd a\ngo\npython t.py", "?|a"},
      {"function go {\n cd a\n}\ncd /b\ngo\npython t.py", "?"},
      {"bash -c 'cd a; python t.py'\npython t.py", "a|?"},
      {"cd a\ncd \"$(dirname \"$0\")\"\npython t.py", "@"},
      {"cd `dirname $0`/../src\npython t.py", "@../src"},
      {"cd \"${0%/*}\"\npython t.py", "@"},
      {"cd $(dirname $(dirname $(realpath $0)))\npython t.py", "@.."},
      {"R=\"$(cd \"$(dirname \"${BASH_SOURCE[0]}\")/..\" &>/dev/null && pwd)\"\n"
       "cd \"$R/a\"\npython t.py",
       "@../a"},
      {"cd $(dirname $1)\npython t.py", "?"},
      {"cd $(dirname $0)_old\npython t.py", "?"},
      {"python t.py\ngit -C a clone x\npython t.py", "|+"},
      {"git log\npython t.py\nsudo /usr/bin/curl -O x\npython t.py", "|+"},
  };
  for (const auto& row : cases) {
    CAPTURE(row.first);
    Diagnostics findings;
    CHECK(folders_of(script_launches(row.first, findings)) == row.second);
  }
}

TEST_CASE("in a notebook only a magic's cd lasts") {
  CHECK(notebook_folders({"!cd a", "!python t.py", "!cd a && python t.py", "%run t.py"}) == "|a|");
  CHECK(notebook_folders({"!git clone x", "%cd -q x", "!cd a; python t.py", "%run t.py"}) ==
        "x/a+|x+");
  CHECK(notebook_folders({"%cd {root}", "!python t.py"}) == "?");
  CHECK(notebook_folders({"%cd a", "if x; then cd b; fi\npython t.py", "!python t.py"}) == "?|a");
}

TEST_CASE("a command that comments cut into pieces is one error, and is read as it was meant") {
  for (const std::string script : {
           "python t.py \\\n # one\n --seed 1 \\\n # two\n # three\n --bf16\n",
           "python t.py \\\r\n --seed 1 \\\r\n # --fp16 \\\r\n --bf16\r\n",
           "python t.py --seed 1 # one \\\n --bf16\n",
           "python t.py --seed 1 \\ # one more\n --bf16\n",
           "torchrun --nnodes 1 \\\n # one\n t.py --seed 1 --bf16\n",
       }) {
    CAPTURE(script);
    Diagnostics findings;
    const std::vector<CommandLine> launches = script_launches(script, findings);
    REQUIRE(launches.size() == 1);
    REQUIRE(launches[0].flags.size() == 2);
    CHECK(launches[0].flags[0].words.size() == 1);
    CHECK(launches[0].flags[1].name == "bf16");
    CHECK(findings.all().size() == 1);
    CHECK(findings.has_errors());
  }
  CHECK(findings_of("a.sh",
                    "python t.py \\\n # a\n --output_dir o \\\n # b\n --save_strategy often "
                    "--per_device_train_batch_size 1\n") ==
        "error invalid-flag; error invalid-choice save_strategy");
}

TEST_CASE("spare flags and other commands are not joined to a launch") {
  for (const std::string script :
       {"python t.py --seed 1\n# spare\n--bf16\n", "python t.py --seed 1 \\\n\n# spare\n--bf16\n",
        "python t.py --seed 1 \\\n# --fp16\n./score.py --bf16\n"}) {
    CAPTURE(script);
    Diagnostics findings;
    CHECK(script_launches(script, findings).at(0).flags.size() == 1);
    CHECK_FALSE(findings.has_errors());
  }
}

}  // namespace
}  // namespace trainargs
