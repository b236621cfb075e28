// Python files and notebooks, through the real program.
#include "../cli/fixtures.h"
#include "../support/checking.h"

namespace trainargs {
namespace {

constexpr std::string_view kImports =
    "from transformers import Trainer, TrainingArguments as A\n"
    "from trl import DPOTrainer, SFTConfig, SFTTrainer\n";

void expect_of_code(std::initializer_list<Case> cases) {
  for (const Case& item : cases) {
    expect_in_file("fit.py", {{item.release, concat(kImports, item.text, "\n"), item.findings}});
  }
}

std::string fixed_code(std::string_view code, std::string_view options = "--to latest") {
  return fixed("fit.py", concat(kImports, code), options).substr(kImports.size());
}

constexpr std::string_view kNotebook = R"json({
 "cells": [
  {"cell_type": "markdown", "source": "Train"},
  {"cell_type": "code", "outputs": [{"text": "evaluation_strategy \u00e9"}], "source": [
    "import transformers\n",
    "!python other.py --output_dir {out} --evaluation_strategy steps --save_steps 9"
  ]},
  {"cell_type": "code", "source": [
    "args = transformers.TrainingArguments(\n",
    "    \"caf\u00e9\",\n",
    "    jit_mode_eval=False,\n",
    "    evaluation_strategy=\"epoch\",\n",
    ")"
  ]}
 ]
}
)json";

}  // namespace

TEST_SUITE_BEGIN("python");

TEST_CASE("every rule applies to a call") {
  expect_of_code({
      {"", "A('o', save_strategy='epoc')", "error invalid-choice save_strategy"},
      {"", "A('o', learning_rate='1e-4')", "error wrong-type learning_rate"},
      {"", "A('o', evaluation_strategy='epoch')", "warning removed-key evaluation_strategy"},
      {"latest", "A('o', evaluation_strategy=f())", "error removed-key evaluation_strategy"},
      {"4.36", "A('o', eval_strategy='epoch')", "error too-new-key eval_strategy"},
      {"", "A('o', lora_rank=8)", "error unknown-key lora_rank"},
      {"", "A('o', predict_with_generate=True)", "error unknown-key predict_with_generate"},
      {"latest", "A('o', load_best_model_at_end=True, **more)", ""},
      {"latest", "other.TrainingArguments('o', evaluation_strategy='epoch')", ""},
      {"latest", "SFTConfig('o', max_seq_length=512)", "error removed-key max_seq_length"},
      {"trl=0.12", "SFTConfig('o', max_seq_length=512)", ""},
      {"latest", "import unsloth\nSFTConfig('o', max_seq_length=512)", ""},
      {"latest", "from trl import ORPOConfig\nORPOConfig('o')",
       "error removed-import trl.ORPOConfig"},
      {"", "from trl import PPOConfig\nPPOConfig(model_name='m', learning_rate=1e-5)",
       "warning removed-import trl.PPOConfig"},
      {"latest", "from trl import PPOConfig\nPPOConfig(log_with='m')",
       "error removed-import trl.PPOConfig; error subclass-fields"},
  });
}

TEST_CASE("a wrong type is no error where the library only compares the value") {
  expect_of_code({
      {"4.33", "A('o', half_precision_backend=True)", "warning wrong-type half_precision_backend"},
      {"4.33", "A('o', optim=True)", "error wrong-type optim"},
  });
}

TEST_CASE("the cells of a marimo notebook share their names") {
  const std::string cells =
      "@app.cell\ndef _():\n  from trl import DPOConfig as D\n  return (D,)\n"
      "@app.cell(hide_code=True)\ndef _(D):\n  D('o', no_cuda=True)\n";
  const std::string notebook = "import marimo\n" + cells;
  expect_of_code({{"latest", notebook, "error removed-key no_cuda"}, {"latest", cells, ""}});
}

TEST_CASE("an upgrade names the old keywords of Unsloth's trainers, whatever the pin") {
  const Sandbox box;
  box.write("requirements.txt", "trl==0.22.2\n");
  box.write("fit.py", concat(kImports, "import unsloth\nSFTTrainer(m, tokenizer=t)\n"));
  CHECK(findings_in(box, "") == "");
  CHECK(contains(findings_in(box, "--to latest"), "warning removed-key tokenizer"));
}

TEST_CASE("code that is ready for a failure gets no error") {
  expect_of_code({
      {"latest", "if old_version:\n  A('o', evaluation_strategy='epoch')", ""},
      {"latest", "with pytest.raises(ValueError):\n  A('o', save_strategy='x')", ""},
      {"latest", "try:\n  A('o', no_cuda=True)\nexcept Exception:\n  pass",
       "warning removed-key no_cuda"},
  });
}

TEST_CASE("assignments and reads") {
  expect_of_code({
      {"latest", "a = A('o')\na.warmup_ratio = 0.1", "error removed-key warmup_ratio"},
      {"latest", "a = A('o')\na.note = 1", ""},
      {"latest", "a = A('o')\nprint(a.no_cuda)", "error removed-key no_cuda"},
      {"latest", "a = A('o')\nif hasattr(a, 'no_cuda'): print(a.no_cuda)", ""},
      {"latest", "def f(a: A): return a.no_cuda", "warning removed-key no_cuda"},
      {"4.46", "a = A('o')\nprint(a.overwrite_output_dir)", ""},
  });
}

TEST_CASE("a trainer's call") {
  expect_of_code({
      {"latest", "Trainer(m, tokenizer=t)", "error removed-key tokenizer"},
      {"4.57", "Trainer(m, tokenizer=t)", "warning deprecated-key tokenizer"},
      {"4.41", "Trainer(m, tokenizer=t)", ""},
      {"", "Trainer(m, tokenizer=t)", "warning removed-key tokenizer"},
      {"4.41", "Trainer(m, processing_class=t)", "error too-new-key processing_class"},
      {"", "Trainer(m, train_datset=d)", "error unknown-key train_datset"},
      {"trl=0.16", "SFTTrainer(m, tokenizer=t)", "error removed-key tokenizer"},
      {"trl=0.15", "SFTTrainer(m, tokenizer=t)", "warning deprecated-key tokenizer"},
      {"trl=0.22", "import unsloth\nSFTTrainer(m, tokenizer=t, packing=True)", ""},
      {"latest", "import unsloth, trl\ntrl.ORPOTrainer(m)",
       "warning removed-import trl.ORPOTrainer"},
      {"latest", "import unsloth\nSFTTrainer(m, tokenizer=t)", "warning removed-key tokenizer"},
      {"trl=0.12", "DPOTrainer(m, args=A('o'))", "error wrong-class args"},
      {"trl=0.8", "DPOTrainer(m, args=A('o'))", "error too-new-key trl.SFTConfig"},
      {"trl=0.24", "SFTTrainer(m, args=A('o'))", ""},
      {"latest", "class T(Trainer):\n  def __init__(self, t): super().__init__(tokenizer=t)",
       "error removed-key tokenizer"},
      {"latest",
       "class T(Trainer):\n  def __init__(self, tokenizer): pass\nT(tokenizer=t, train_dataset=d)",
       ""},
  });
  CHECK(contains(
      report_of("fit.py", concat(kImports, "SFTTrainer(m, max_seq_length=9)"), "--to latest"),
      "args=SFTConfig(max_length=...)"));
}

TEST_CASE("without a version, a call that only an older trainer takes keeps its keywords") {
  for (const std::string_view old :
       {"import trl\ntrl.PPOTrainer(config=c, model=m, tokenizer=t)",
        "SFTTrainer(m, tokenizer=t, packing=True)", "DPOTrainer(m, args=A('o'), tokenizer=t)"}) {
    CAPTURE(old);
    CHECK(fixed_code(old, "") == old);
    CHECK(contains(fixed_code(old, "--unsafe-fixes"), "processing_class=t"));
    CHECK(contains(fixed_code(old, "--to trl=0.20"), "processing_class=t"));
  }
  CHECK(fixed_code("SFTTrainer(m, tokenizer=t)", "") == "SFTTrainer(m, tokenizer=t)");
}

TEST_CASE("a fix changes only its own characters") {
  CHECK(fixed_code("a = A('o',  evaluation_strategy = 'epoch', warmup_ratio=.2)  # x\r\nTrainer(m, "
                   "a, tokenizer=t)") ==
        "a = A('o',  eval_strategy = 'epoch', warmup_steps=.2)  # x\r\nTrainer(m, a, "
        "processing_class=t)");
  CHECK(fixed_code("SFTConfig('o', max_seq_length=N)") == "SFTConfig('o', max_length=N)");
  CHECK(fixed_code("A('o', jit_mode_eval=False, seed=1)") == "A('o', seed=1)");
  CHECK(fixed_code("A('o', jit_mode_eval=False)") == "A('o')");
  CHECK(fixed_code("A(\n  jit_mode_eval=False,\n  seed=1)") == "A(\n  seed=1)");
  CHECK(fixed_code("A(\n  jit_mode_eval=False,  # why\n)") == "A(\n  # why\n)");
  CHECK(fixed_code("d = {'no_cuda': True}\nA(**d)\nA(seed=1, **d)") ==
        "d = {'use_cpu': True}\nA(**d)\nA(seed=1, **d)");
  CHECK(fixed_code("a = A(no_cuda=False)\na.no_cuda = True\nf'{a.no_cuda}'") ==
        "a = A(use_cpu=False)\na.use_cpu = True\nf'{a.use_cpu}'");
}

TEST_CASE("no fix breaks other code") {
  for (const char* code : {"d = {'no_cuda': True}\nA(**d)\nprint(d['no_cuda'])",
                           "a = A(jit_mode_eval=False)\nprint(a.jit_mode_eval)",
                           "def f(x): return x.no_cuda\nrun(f, A(no_cuda=True))",
                           "a = A(warmup_ratio=0.1)\nprint(a.warmup_steps)"}) {
    CHECK(fixed_code(code) == code);
  }
  CHECK(fixed_code("def f(x): return x.no_cuda\nf(A(no_cuda=True))") ==
        "def f(x): return x.use_cpu\nf(A(use_cpu=True))");
}

TEST_CASE("a notebook's finding names its cell, and its fix keeps all else") {
  const Sandbox box;
  box.write("fit.ipynb", kNotebook);
  const std::string text = box.run("check --to latest").out;
  CHECK(contains(text, "fit.ipynb:cell 2:2:"));
  CHECK(contains(text, "fit.ipynb:cell 3:4:5: error[removed-key]"));
  CHECK(contains(box.run("check --to latest --format github").out,
                 "line=12,col=1,title=removed-key::cell 3, line 4"));
  CHECK(contains(box.run("check --to latest --format json").out, R"("cell": 3, "line": 4)"));
  std::string expected(kNotebook);
  expected.replace(expected.find("--evaluation"), 12, "--eval");
  expected.replace(expected.find("  evaluation"), 12, "  eval");
  const std::string_view gone = "    \"    jit_mode_eval=False,\\n\",\n";
  expected.erase(expected.find(gone), gone.size());
  CHECK(contains(box.run("check --to latest --diff").out, concat("-", gone)));
  CHECK(fixed("fit.ipynb", kNotebook, "--to latest") == expected);
}

TEST_CASE("a notebook's `pip install` lines are its pins") {
  const auto findings_after = [](std::string_view lines) {
    const std::string code = concat(lines, "\n", kImports, "A('o', eval_strategy='no')");
    const Value cell = Mapping{{"cell_type", "code"}, {"source", code}};
    return findings_of("fit.ipynb", json_line(Mapping{{"cells", List{cell}}}));
  };
  constexpr std::string_view kTooNew =
      "error too-new-key eval_strategy; warning stale-pin transformers";
  CHECK(findings_after("!pip install -q transformers==4.36.2") == kTooNew);
  CHECK(findings_after("%pip install transformers==4.36.2\n!pip install transformers") == kTooNew);
  CHECK(findings_after("!pip install transformers==4.36.2\n!pip install -qU transformers") == "");
  CHECK(findings_after("!pip install --no-deps trl==0.22.2 transformers==4.52.3") == "");
  CHECK(findings_after("if old:\n  !pip install transformers==4.36.2") == "");
  // What is installed after the code, as for a second experiment, is not what the code ran with.
  CHECK(findings_after("from trl import SFTConfig\n!pip install transformers==4.36.2") == "");
}

TEST_CASE("a notebook with findings about its pins is still one file") {
  const Sandbox box;
  const std::string code =
      concat("!pip install transformers==4.36.2\n", kImports, "A('o', evaluation_strategy='no')");
  const Value cell = Mapping{{"cell_type", "code"}, {"source", code}};
  box.write("fit.ipynb", json_line(Mapping{{"cells", List{cell}}}));
  CHECK(box.run("check --to latest").out.starts_with("fit.ipynb:cell 1:"));
  CHECK(contains(box.run("check --to latest").out, "1 file checked: 1 error, 2 warnings"));
  const Outcome fixed = box.run("check --to latest --fix");
  CHECK(contains(fixed.out, "fit.ipynb:cell 1:1:14: warning[stale-pin]"));
  CHECK(contains(fixed.out, "1 file checked"));
}

TEST_CASE("in code, a wrong type is an error only where Python will not take it") {
  const auto severity_for = [](std::string_view keywords) {
    const std::string found = findings_of("t.py", concat(kImports, "A('o', ", keywords, ")"));
    CHECK(contains(found, " wrong-type "));
    return found.substr(0, found.find(' '));
  };
  for (const std::string_view runs :
       {"logging_first_step=10", "do_eval=(True,)", "disable_tqdm='auto'", "max_grad_norm=False",
        "length_column_name=None", "include_for_metrics='loss'",
        "label_names='labels', remove_unused_columns=False", "hub_model_id=3", "optim_args={}",
        "local_rank=None", "per_device_eval_batch_size=None", "eval_delay=None"}) {
    CAPTURE(runs);
    CHECK(severity_for(runs) == "warning");
  }
  for (const std::string_view fails :
       {"dataloader_drop_last=5", "seed='x'", "seed=(1,)", "optim=None", "label_names='labels'",
        "optim_args=3", "per_device_eval_batch_size=None, eval_strategy='epoch'"}) {
    CAPTURE(fails);
    CHECK(severity_for(fails) == "error");
  }
  // The releases that took it for a count came before those that refuse it.
  const std::string old = concat(kImports, "A('o', warmup_steps=0.1, evaluation_strategy='no')");
  CHECK_FALSE(contains(findings_of("t.py", old), "error"));
  CHECK(findings_of("t.py", old, "--to 4.30") == "warning wrong-type warmup_steps");
  CHECK(contains(findings_of("t.py", old, "--to 4.50"), "error wrong-type warmup_steps"));
}

TEST_CASE("a notebook's outputs may be larger than any other input") {
  std::string large(kNotebook);
  large.insert(large.find("evaluation_strategy"), 40'000'000, 'x');
  CHECK(
      contains(findings_of("fit.ipynb", large, "--to latest"), "error removed-key jit_mode_eval"));
}

TEST_CASE("what does not parse is reported only if it is ours") {
  CHECK(findings_of("old.py", "print 'hello'\n") == "");
  CHECK(findings_of("empty.py", "") == "");
  CHECK(findings_of("fit.py", "args = TrainingArguments(seed=1\n") == "error syntax-error");
  CHECK(findings_of("fit.ipynb", kNotebook.substr(0, 400)) == "error truncated-file");
  CHECK(findings_of("fit.ipynb", "{\"cells\": [") == "");
}

TEST_CASE("a token in a call is never shown") {
  const Sandbox box;
  box.write("fit.py", concat(kImports, "A('o', hub_token='madeupsecret', no_cuda=True)\n"));
  CHECK(contains(findings_in(box, "fit.py"), "warning secret-in-file"));
  for (const char* command :
       {"check --to latest", "check --to latest --diff", "show fit.py", "migrate fit.py -o -"}) {
    const Outcome outcome = box.run(command);
    CHECK(!contains(outcome.out + outcome.err, "madeupsecret"));
  }
}

TEST_CASE("migrate, show and diff take Python") {
  const Sandbox box;
  box.write(
      "a.py",
      concat(kImports,
             "N = 4\na = A('o', seed=2 * N, no_cuda=True, **f())\na.max_steps = 5\nTrainer(m, a)"));
  box.write("b.yaml", "output_dir: o\nseed: 9\nuse_cpu: true\nmax_steps: 5\n");
  const Outcome migrated = box.run("migrate a.py --to latest -o -");
  CHECK(json(migrated.out) ==
        json(R"({"output_dir": "o", "seed": 8, "use_cpu": true, "max_steps": 5})"));
  CHECK(contains(migrated.err, "may add arguments"));
  CHECK(contains(box.run("show a.py").out, "seed: 8"));
  CHECK(contains(box.run("diff a.py b.yaml").out, "1 difference"));
}

TEST_SUITE_END();

}  // namespace trainargs
