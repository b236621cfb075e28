#include "project/pins/pins.h"

#include "../support/checking.h"
#include "../support/sandbox.h"
#include "base/limits.h"
#include "fs/disk.h"

namespace trainargs {
namespace {

std::string script(std::string_view flags) {
  return concat("python fit.py --output_dir o --seed 1 --save_strategy no ", flags, "\n");
}

using Files = std::initializer_list<std::pair<std::string_view, std::string_view>>;

struct Repository : Sandbox {
  explicit Repository(Files files) {
    write(".git/HEAD", "");
    for (const auto& [name, text] : files) write(name, text);
  }
};

/// What a script in `sub/` is checked against.
std::string judge_of(Files files, std::string_view options = "") {
  const Repository box(files);
  box.write("sub/a.sh", script(""));
  const std::string said = box.run(concat("check sub/a.sh ", options)).err;
  const std::size_t at = said.find("against ");
  return at == std::string::npos ? said : std::string(trim(said.substr(at + 8)));
}

constexpr std::string_view kUnpinned = "any release of Transformers";

TEST_CASE("a copy of Transformers in the project is its pin, and may take more") {
  constexpr std::string_view kPackage = "# A library\n__version__ = \"4.35.2\"\n";
  for (const std::string_view folder :
       {"transformers", "src/transformers", "transformers/src/transformers",
        "transformers-4.35.2/src/transformers", "transformers_modified/transformers"}) {
    const std::string path = concat(folder, "/__init__.py");
    CHECK(judge_of({{path, kPackage}}) == concat("Transformers 4.35 (from ", path, ")"));
  }
  CHECK(judge_of({{"transformers/__init__.py", "from .patches import *\n"}}) == kUnpinned);
  const Repository box(
      {{"a.py", "import transformers\ntransformers.TrainingArguments('o', cls_dropout=0.1)\n"}});
  CHECK(box.run("check").exit_code == 1);
  box.write("src/transformers/__init__.py", kPackage);
  const Outcome copied = box.run("check");
  CHECK(copied.exit_code == 0);
  CHECK(contains(copied.out, "src/transformers/__init__.py:2 has its own Transformers"));
}

TEST_CASE("so is a copy of TRL") {
  for (const std::string_view folder : {"trl", "src/trl", "trl/trl", "trl-main/trl", "trlx/trl"}) {
    CAPTURE(folder);
    const Repository box({{"a.py", "import trl\ntrl.GRPOTrainer(model, ref_model=frozen)\n"}});
    box.write(concat(folder, "/__init__.py"), "__version__ = \"0.19.0.dev0\"\n");
    const Outcome checked = box.run("check");
    const bool is_copy = folder != "trlx/trl";
    CHECK(checked.exit_code == (is_copy ? 0 : 1));
    CHECK(contains(checked.out, "/__init__.py:1 has its own TRL") == is_copy);
  }
}

TEST_CASE("a fork may take more, and the library's own repository does not") {
  for (const auto& [name, before, after] :
       {std::tuple{"requirements.txt", "git+", "\n"},
        {"requirements.txt", "transformers @ git+", "@fast\n"},
        {"pyproject.toml", "[tool.uv.sources]\ntransformers = {git = '", "'}\n"},
        {"pyproject.toml", "[tool.poetry.dependencies]\ntransformers = {git = '", "'}\n"}}) {
    const std::string fork = concat(before, "https://example.org/lab/transformers.git", after);
    CAPTURE(fork);
    const Repository box(
        {{"a.py", "import transformers\ntransformers.TrainingArguments('o', cycles=2)\n"}});
    box.write(name, fork);
    CHECK(box.run("check").exit_code == 0);
    box.write(name, concat(before, "https://example.org/huggingface/transformers.git", after));
    CHECK(box.run("check").exit_code == 1);
  }
}

TEST_CASE("a repository of another name may be a fork of the library that is not listed") {
  const std::string listed = "transformers==4.47.0\ngit+https://example.org/lab/lean-rl\n";
  const Repository box({{"rl/a.py", "import trl\ntrl.DPOConfig('o', cycles=2)\n"},
                        {"b.py", "import transformers\ntransformers.Trainer(cycles=2)\n"}});
  box.write("requirements.txt", listed);
  const Outcome unlisted = box.run("check rl");
  CHECK(unlisted.exit_code == 0);
  CHECK(contains(unlisted.out, "requirements.txt:2 may install a fork of TRL"));
  CHECK(box.run("check b.py").exit_code == 1);
  for (const std::string& text :
       {listed + "trl\n", std::string("git+https://example.org/huggingface/evaluate\n")}) {
    box.write("requirements.txt", text);
    CHECK(box.run("check rl").exit_code == 1);
  }
}

TEST_CASE("--fix leaves a script that its pin needs, and a target points at the pin") {
  const Repository box({{"requirements.txt", "torch\ntransformers==4.35.2\n"}});
  box.write("fit.py", kParsesArguments);
  const std::string old = script("--evaluation_strategy epoch");
  box.write("a.sh", old);
  box.write("b.sh", old);
  const Outcome left = box.run("check --fix --unsafe-fixes --strict");
  CHECK(left.exit_code == 0);
  CHECK(box.read("a.sh") == old);
  const Outcome moved = box.run("check --fix --to latest");
  CHECK(box.read("a.sh") == script("--eval_strategy epoch"));
  CHECK(contains(moved.out, "requirements.txt:2:1: warning[stale-pin]"));
  CHECK(moved.out.find("stale-pin") == moved.out.rfind("stale-pin"));
  CHECK_FALSE(contains(box.run("check --to latest --ignore stale-pin").out, "stale-pin"));
  CHECK_FALSE(contains(box.run("check --to 4.35").out, "stale-pin"));
}

TEST_CASE("what is too new for the pin is an error that names the pin") {
  const Repository box({{"requirements.txt", "transformers==4.38.1"}});
  box.write("fit.py", kParsesArguments);
  box.write("a.sh", script("--eval_strategy no --warmup_steps 0.1"));
  const Outcome run = box.run("check --hook a.sh");
  CHECK(run.exit_code == 1);
  CHECK(contains(run.out, "2 errors"));
  CHECK(contains(run.out, "requirements.txt:1 pins Transformers 4.38"));
  CHECK(contains(box.run("check --format json").out, R"("pins": ["requirements.txt"])"));
}

TEST_CASE("under a range, what some releases refuse is a warning and gets no safe fix") {
  const Repository box({{"requirements.txt", "transformers>=4.30"}});
  box.write("fit.py", kParsesArguments);
  const std::string old = script("--evaluation_strategy epoch");
  box.write("a.sh", old);
  const Outcome run = box.run("check --fix");
  CHECK(run.exit_code == 0);
  CHECK(contains(run.out, "warning[removed-key]"));
  CHECK(box.read("a.sh") == old);
  CHECK_FALSE(contains(box.run("check --to latest").out, "stale-pin"));
  CHECK(contains(box.run("check --fix --to latest").out, "warning[stale-pin]"));
}

TEST_CASE("pins that cannot work together") {
  for (const auto& [pins, wanted] :
       Files{{"transformers==4.35.2\naccelerate==1.2.0", "txt:2:1: error[clashing-pins]"},
             {"transformers==4.35.2\naccelerate==1.2.0", "`dispatch_batches`"},
             {"transformers==4.55.0\naccelerate<1", "`keep_torch_compile`"},
             {"transformers==4.45.0\naccelerate==0.21.0", "error[clashing-pins]"},
             {"transformers==4.45.0\ntrl==0.24.0", "txt:1:1: error[clashing-pins]"},
             {"transformers==4.35.2\naccelerate", "warning[clashing-pins]"},
             {"transformers==4.35.2\naccelerate==0.25.0", ""},
             {"transformers>=4.35\naccelerate>=1", ""},
             // The catalog starts at 3.0, and an installer would go back further.
             {"transformers==4.30.2\nsentence-transformers==2.2.2\naccelerate==0.20.3", ""},
             {"transformers==4.30.2\nsentence-transformers\naccelerate==0.20.3", ""},
             {"transformers==4.30.2\nsentence-transformers>=3", "error[clashing-pins]"},
             {"transformers==4.35.2\naccelerate==1.2.0 # trainargs: ignore[clashing-pins]", ""}}) {
    const Repository box({{"requirements.txt", pins}});
    CHECK(box.run("check").out.empty());  // nothing shows that the Trainer is used
    box.write("a.sh", script(""));
    for (const std::string_view command : {"check", "check requirements.txt"}) {
      const std::string out = box.run(command).out;
      CHECK_MESSAGE((wanted.empty() ? out.empty() : contains(out, wanted)),
                    box.read("requirements.txt"), out);
    }
  }
}

TEST_CASE("the files of one folder are weighed against each other") {
  constexpr std::string_view kRange = "project.dependencies = ['transformers>=4.40,<4.43']";
  CHECK(judge_of({{"pyproject.toml", kRange}, {"requirements.txt", "transformers==4.41.0"}}) ==
        "Transformers 4.41 (from requirements.txt)");
  CHECK(judge_of({{"pyproject.toml", kRange}, {"requirements.txt", "transformers==4.45.0"}})
            .starts_with("Transformers 4.40 to 4.42, 4.45 "));
  CHECK(judge_of({{"pyproject.toml", kRange},
                  {"uv.lock", "[[package]]\nname = 'transformers'\nversion = '4.42.1'"}}) ==
        "Transformers 4.42 (from uv.lock)");
  CHECK(judge_of({{"pyproject.toml", kRange}, {"requirements/rocm.txt", "transformers==4.41.0"}}) ==
        "Transformers 4.40 to 4.42 (from pyproject.toml)");
  CHECK(judge_of({{"requirements.txt", "-r requirements.txt\n-r more/web.txt"},
                  {"more/web.txt", "\xEF\xBB\xBFtransformers==4.41.0\r\n"}}) ==
        "Transformers 4.41 (from more/web.txt)");
  CHECK(judge_of({{"requirement.txt",
                   "transformers==4.41.0; os_name=='nt'\ntransformers==4.42.0; os_name!='nt'"}})
            .starts_with("Transformers 4.41 to 4.42 "));
  CHECK(judge_of({{"requirements_web_demo.txt", "transformers==4.41.0"}}) == kUnpinned);
  CHECK(judge_of({{"requirements.txt", "trl==0.24.0"}}).starts_with("Transformers 4.56 to "));
}

/// The pins of a file in `sub/`.
Pins pins_among(Files files, const Source& checked = {}) {
  const Repository box(files);
  box.write("sub/.keep", "");
  Disk disk;
  return with_installs(checked, PinFinder(disk).pinned(box.path("sub/")));
}

std::string releases_among(Files files, const Source& checked = {}) {
  const ReleaseSet releases = pins_among(files, checked).stack()[Library::transformers];
  return releases.empty() ? "any" : describe(Library::transformers, releases);
}

constexpr Files::value_type kListed{"requirements.txt", "transformers==4.45.0"};

TEST_CASE("a Dockerfile, a setup script and a conda file of any name are pins") {
  constexpr std::string_view kInstall =
      "pip install transformers==4.41.0\npip install transformers";
  for (const std::string_view name : {"install_cuda.sh", "run.sh", "scripts/setup.sh"})
    CHECK(releases_among({{name, kInstall}}) == "4.41");
  for (const std::string_view name : {"probe.sh", "run_demo.sh", "scripts/run.sh"})
    CHECK(releases_among({{name, kInstall}}) == "any");
  CHECK(releases_among({{"docker/Dockerfile", "RUN pip install -r deps/a.txt transformers"},
                        {"deps/a.txt", "transformers==4.41.0"}}) == "4.41");
  CHECK(releases_among({{"owl.yaml", "channels: [a]\ndependencies:\n- transformers=4.41"}}) ==
        "4.41");
  CHECK(releases_among({{"requirements.txt", "transformers"}, {"setup.sh", kInstall}}) == "4.41");
}

TEST_CASE("where sources disagree, each version stays possible") {
  for (const auto& other :
       Files{{"Dockerfile", "RUN pip install transformers==4.41.0"},
             {"sub/Dockerfile", "RUN pip install transformers==4.41.0"},
             {"probe.sh", "pip install transformers==4.41.0"},
             {"requirements-rocm.txt", "transformers==4.41.0"},
             {"uv.toml", "override-dependencies = ['transformers==4.41.0']"},
             {"pylock.toml", "[[packages]]\nname = 'transformers'\nversion = '4.41.0'"}}) {
    CAPTURE(other.first);
    CHECK(releases_among({kListed, other}) == "4.41, 4.45");
  }
  CHECK(releases_among({kListed, {"setup.sh", "pip install 'transformers>4'"}}) == "4.45");
  CHECK(releases_among({kListed, {"setup.sh", "pip install -U 'transformers<4.48'"}}) ==
        "4.45 to 4.47");
  CHECK(releases_among({{"Dockerfile.jetson", "RUN pip install transformers==4.41.0"}}) == "any");
  CHECK(releases_among({{"Dockerfile", "RUN pip install transformers==4.41.0"},
                        {"Dockerfile.cpu", "RUN pip install transformers"}}) == "any");
}

Source notebook_with(std::string_view magic) {
  const Span whole = span_of(0, magic.size(), 0);
  return {"a.ipynb",
          Syntax::python,
          std::string(magic),
          {},
          {},
          NotebookFile{{}, {Cell{1, 0, whole.end}}},
          {{whole, Syntax::shell}}};
}

TEST_CASE("a file's own pins come first, and one without a version hides nothing") {
  const auto shell = [](const char* text) { return Source{"a.sh", Syntax::shell, text}; };
  const auto header = [](std::string_view wanted) {
    return Source{"a.py", Syntax::python,
                  concat("# /// script\n# dependencies = ['", wanted, "']\n# ///\n")};
  };
  const std::initializer_list<std::pair<Source, std::string_view>> cases{
      {header("transformers==4.41.0"), "4.41"},
      {header("transformers"), "4.45"},
      {shell("pip install transformers==4.41.0\npython a.py --seed 1"), "4.41"},
      {shell("python a.py --seed 1\npip install transformers==4.41.0"), "4.41, 4.45"},
      {shell("if a; then pip install transformers==4.41.0; fi"), "4.41, 4.45"},
      {shell("pip install transformers==4.41.0\npip install -r a.txt"), "4.41, 4.45"},
      {shell("pip install 'transformers>=4'"), "4.45"},
      {notebook_with("!pip install transformers"), "4.45"},
      {notebook_with("!pip install -U deepspeed"), "4.45"},
      {notebook_with("!pip install transformers trl==0.9.6"), "4.45"},
      {notebook_with("!pip install -U transformers"), "any"},
      {notebook_with("%conda install transformers=4.41"), "4.41"}};
  for (const auto& one : cases) {
    CAPTURE(one.first.text);
    CHECK(releases_among({kListed}, one.first) == one.second);
  }
}

TEST_CASE("a pin is newer than the catalog only if all that it allows is") {
  const auto newer = [](Files files) -> std::string {
    const Pin pin = pins_among(files)[Library::transformers].value_or(Pin());
    return pin.is_newer_than_catalog ? pin.text : "";
  };
  constexpr Files::value_type kFuture{"requirements.txt", "Transformers >= 90.1  # why"};
  CHECK(newer({kFuture}) == "transformers>= 90.1");
  CHECK(newer({{"base.in", "transformers>4"}, kFuture}) == "transformers>= 90.1");
  CHECK(newer({{"a.in", "git+https://me:pw@h/a/transformers@v90.1"}}) == "transformers@v90.1");
  CHECK(newer({{"base.in", "transformers<80"}, {"main.in", "transformers==4.41.0"}}).empty());
  CHECK(newer({kFuture, {"Dockerfile", "RUN pip install transformers==4.41.0"}}).empty());
  CHECK(newer({{"requirements.txt", "transformers>=4.41"}}).empty());
}

TEST_CASE("what cannot be read is listed once, with its line and cause") {
  const auto unread = [](Files files, const Source& checked = {}) {
    const Pins pins = pins_among(files, checked);
    std::vector<std::string> all;
    for (const UnreadPin& one : pins.unread())
      all.push_back(concat(last_part(Pin{{}, one.file, one.span}.place(), '/'), " ", one.cause));
    return join(all, "\n");
  };
  CHECK(unread({{"pyproject.toml", "a = 1\n[b"}}).starts_with("pyproject.toml:2 invalid TOML"));
  CHECK(unread({{"setup.py", "\nsetup("}}).starts_with("setup.py:2 "));
  CHECK(unread({{"requirements.txt", "-r requirements-a.txt\n-r gone.txt"},
                {"requirements-a.txt", "other=1\ntrl=0.9"}}) ==
        "requirements-a.txt:2 cannot tell which versions of TRL this allows\n"
        "requirements.txt:2 cannot read the file that this names");
  const std::string huge(limits::kTextBytes + 1, '\n');
  CHECK(contains(unread({{"uv.lock", huge}}), "uv.lock the size of the file is over the limit"));
  CHECK(unread({}, {"a.py", Syntax::python, "# /// script\n# a\n# ///\n"}).starts_with("a.py:2 "));
  CHECK(unread({{"requirements.txt", "git+https://h/a/trl@main"},
                {"data.in", "\xFF"},
                {"a.yaml", "a: ["},
                {"requirements-docs.txt", "\xFF"}})
            .empty());
}

TEST_CASE("a pin that cannot be understood is no pin") {
  for (const std::string_view text : {"transformers", "transformers=4.41", "transformers==1.0",
                                      "transformers>5,<4", "\xFF\xFE\x01", "-r gone.txt"}) {
    CHECK(judge_of({{"requirements.txt", text}, {"pyproject.toml", text}}) == kUnpinned);
  }
}

TEST_CASE("the nearest pin holds, within the repository") {
  const std::pair<std::string_view, std::string_view> outer{"requirements.txt",
                                                            "transformers==4.41.0"};
  CHECK(judge_of({outer, {"sub/requirements.txt", "transformers==4.45.0"}}) ==
        "Transformers 4.45 (from sub/requirements.txt)");
  CHECK(judge_of({outer, {"sub/requirements.txt", "transformers"}}) ==
        "Transformers 4.41 (from requirements.txt)");
  CHECK(judge_of({outer, {"sub/requirements.txt", "transformers @ git+https://h/t"}}) == kUnpinned);
  CHECK(
      judge_of({outer, {"sub/requirements.txt", "trl==0.24.0"}}).starts_with("Transformers 4.56"));
  CHECK(judge_of({outer, {"sub/.git", ""}}) == kUnpinned);
}

TEST_CASE("--to comes before the target, and the target before the pins") {
  const Files files{{"requirements.txt", "transformers==4.41.0"},
                    {".trainargs.yaml", "target: 4.50"}};
  CHECK(judge_of(files) == "Transformers 4.50");
  CHECK(judge_of(files, "--to 4.45") == "Transformers 4.45");
  CHECK(judge_of(files, "--to pinned") == "Transformers 4.41 (from requirements.txt)");
  CHECK(judge_of({{"setup.py", "_deps = ['trl==0.12.0']"}}, "--to 4.46")
            .ends_with("(from setup.py)"));
  CHECK(judge_of({}, "--to pinned") == kUnpinned);
}

TEST_CASE("a checkpoint is held against the pins only on request") {
  const Repository box({{"requirements.txt", "transformers==4.20.1"}});
  box.write("run/training_args.bin",
            file_bytes(project_path("testdata/checkpoints/qwen-fsdp2-5.17/training_args.bin")));
  CHECK(box.run("migrate run").exit_code == 0);
  CHECK(box.run("check").exit_code == 0);
  CHECK(box.run("check --to pinned").exit_code == 1);
}

TEST_CASE("migrate takes the newest pinned release when asked") {
  const Repository box({{"a/requirements.txt", "transformers>=4.30,<4.40"},
                        {"b/requirements.txt", "transformers==4.45.0"}});
  for (const std::string_view name : {"a/t.sh", "b/t.sh", "t.sh"})
    box.write(name, script("--eval_strategy epoch"));
  CHECK(box.run("migrate a/t.sh --to pinned -o -").out ==
        box.run("migrate a/t.sh --to 4.39 -o -").out);
  CHECK(contains(box.run("migrate a/t.sh --to pinned -o -").out, "evaluation_strategy"));
  CHECK(contains(box.run("migrate b/t.sh --from pinned -o -").err, "source      4.45"));
  CHECK(box.run("migrate t.sh --to pinned -o -").exit_code == 2);
  CHECK(contains(box.run("diff a/t.sh b/t.sh --to pinned").err, "one at a time"));
}

TEST_CASE("installed reads the active environment") {
  const Repository box(
      {{"env/pyvenv.cfg", "home = /nowhere/bin\n"},
       {"env/bin/python3", ""},
       {"env/lib/python3.12/site-packages/transformers-4.44.2.dist-info/METADATA", ""},
       {"env/lib/python3.12/site-packages/trl-0.9.6.dist-info/METADATA", ""},
       {"first/transformers-4.43.0.dist-info/METADATA", ""}});
  box.write("a.sh", script(""));
  const auto run = [&](std::string_view variables, std::string_view arguments) {
    return box.shell(
        concat("unset VIRTUAL_ENV CONDA_PREFIX PYTHONPATH; ", variables, " trainargs ", arguments));
  };
  for (const std::string_view active :
       {"VIRTUAL_ENV=env", "CONDA_PREFIX=env", "PATH=$PWD/env/bin:$PATH"})
    CHECK(contains(run(active, "check a.sh --to installed").err, "Transformers 4.44, TRL 0.9"));
  CHECK(contains(run("VIRTUAL_ENV=env PYTHONPATH=first", "check a.sh --to installed").err, "4.43"));
  CHECK(run("VIRTUAL_ENV=env", "schema --to installed").out == box.run("schema --to 4.44").out);
  box.write(".trainargs.yaml", "target: installed");
  CHECK(contains(run("VIRTUAL_ENV=env", "check a.sh").err, "Transformers 4.44"));
  const Outcome none = run("VIRTUAL_ENV=first PYTHONNOUSERSITE=1", "check a.sh --format json");
  CHECK(none.exit_code == 2);
  CHECK(none.out.empty());
}

}  // namespace
}  // namespace trainargs
