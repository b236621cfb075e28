// Fixes that span files: every place changes together, or none does and the finding says why.
#include "../support/project.h"

namespace trainargs {

TEST_CASE("a flag and the script's read of it change together") {
  const ProjectFiles project{
      {"requirements.txt", "transformers==4.45.2\n"},
      {"run.sh", kLaunchesTrain + " --no_cuda\n"},
      {"train.py", kParsesArguments + "from where import pick\npick(args)\n"},
      {"where.py", "def pick(given):\n    return given.no_cuda\n"}};
  // A run without the flag, or with `--use_cpu`, would read another value.
  CHECK(changed_by_fix(project).empty());
  CHECK(contains(report_of_project(project), "`no_cuda` is also read in where.py:2"));
  CHECK(changed_by_fix(project, "--to latest") ==
        ProjectFiles{{"run.sh", kLaunchesTrain + " --use_cpu\n"},
                     {"where.py", "def pick(given):\n    return given.use_cpu\n"}});
  CHECK(changed_by_fix(project, "--to latest run.sh").empty());
  CHECK(contains(report_of_project(project, "--to latest run.sh"), "where.py reads it too"));
  CHECK(contains(report_of_project(project, "--to latest --diff"), "+    return given.use_cpu"));

  const Sandbox box;
  write_project(box, project);
  REQUIRE(box.shell("chmod a-w where.py").exit_code == 0);
  CHECK(contains(box.run("check --fix --to latest").out, "where.py: error[write-failed]"));
  CHECK(box.read("run.sh") == project.at("run.sh"));
}

TEST_CASE("a read that only one call reaches is renamed with it") {
  const std::string use = "from log import tell\ntell(args)\n";
  CHECK(changed_by_fix({{"requirements.txt", "transformers==4.44.0\n"},
                        {"fit.py", calling("evaluation_strategy='no'") + use},
                        {"log.py", "def tell(a):\r\n    print(a.evaluation_strategy)\r\n"}}) ==
        ProjectFiles{{"fit.py", calling("eval_strategy='no'") + use},
                     {"log.py", "def tell(a):\r\n    print(a.eval_strategy)\r\n"}});
}

TEST_CASE("a reader that we cannot follow keeps a fix from being made") {
  const std::string loads =
      "import yaml\nfrom transformers import TrainingArguments\n"
      "TrainingArguments(**yaml.safe_load(open('run.yaml')))\n";
  const std::string recipe = kRecipeStart + "evaluation_strategy: steps\n";
  CHECK(changed_by_fix({{"fit.py", loads}, {"run.yaml", recipe}}, "--to 4.57").size() == 1);
  for (const ProjectFiles& project : std::vector<ProjectFiles>{
           {{"fit.py", loads},
            {"run.yaml", recipe},
            {"plot.py", "import yaml\nyaml.safe_load(open('run.yaml'))['evaluation_strategy']\n"}},
           {{"fit.py", loads},
            {"run.yaml", recipe},
            {"name.sh", "echo $(yq .evaluation_strategy run.yaml)\n"}},
           {{"base.py",
             "from transformers import TrainingArguments\nUSUAL = {'evaluation_strategy': 'no'}\n"
             "TrainingArguments('out', **USUAL)\n"},
            {"show.py", "import base\nprint(base.USUAL['evaluation_strategy'])\n"}},
           {{"fit.py", calling("evaluation_strategy='no'") +
                           "print(getattr(args, 'evaluation_strategy', 'steps'))\n"}}}) {
    CAPTURE(project.rbegin()->second);
    CHECK(changed_by_fix(project, "--to 4.57").empty());
  }
}

TEST_CASE("a ratio is not renamed where a count of steps may win over it") {
  CHECK(changed_by_fix({{"run.sh", kLaunchesTrain + " $MORE --warmup_ratio 0.2\n"},
                        {"train.py", kParsesArguments}},
                       "--to latest")
            .empty());
  CHECK(
      changed_by_fix({{"own.py",
                       "import dataclasses, transformers\n@dataclasses.dataclass\n"
                       "class Own(transformers.TrainingArguments):\n    warmup_steps: int = 40\n"},
                      {"fit.py", "import own\nown.Own(output_dir='out', warmup_ratio=0.2)\n"}},
                     "--to latest")
          .empty());
  CHECK(changed_by_fix({{"fit.py", calling("warmup_ratio=0.2")}}, "--to latest") ==
        ProjectFiles{{"fit.py", calling("warmup_steps=0.2")}});
}

TEST_CASE("plain --fix never narrows the versions on which a project runs") {
  const std::string old_call = calling("evaluation_strategy='no'");
  const std::string header = "# /// script\n# dependencies = ['transformers==4.38.1']\n# ///\n";
  for (const ProjectFiles& project : std::vector<ProjectFiles>{
           {{"fit.py", old_call}},
           {{"fit.py", old_call}, {"requirements.txt", "transformers>=4.30\n"}},
           {{"fit.py", old_call}, {"Dockerfile", "RUN pip install transformers==4.38.1\n"}},
           {{"fit.py", header + old_call}},
           {{"fit.ipynb", notebook_of({"%pip install transformers", old_call})},
            {"requirements.txt", "transformers==4.38.1\n"}},
           {{"fit.py", "import trl\ntrl.SFTTrainer(model=m, tokenizer=t, packing=True)\n"},
            {"requirements.txt", "transformers==4.43.1\n"}}}) {
    CAPTURE(project.rbegin()->second);
    CHECK(changed_by_fix(project).empty());
  }
  CHECK(contains(report_of_project({{"fit.py", old_call}}), "so it needs a target"));
  const ProjectFiles renamed{{"fit.py", calling("eval_strategy='no'")}};
  CHECK(changed_by_fix({{"fit.py", old_call}, {".trainargs.yaml", "target: latest\n"}}) == renamed);
  CHECK(changed_by_fix({{"fit.py", old_call}, {"requirements.txt", "transformers>=4.41\n"}}) ==
        renamed);
}

TEST_CASE("only a target has a new name turned into an old one") {
  const ProjectFiles project{{"requirements.txt", "transformers==4.38.1\n"},
                             {"fit.py", calling("eval_strategy='no'")}};
  CHECK(findings_of_project(project) ==
        "error too-new-key eval_strategy; warning stale-pin transformers");
  CHECK(changed_by_fix(project, "--unsafe-fixes").empty());
  CHECK(changed_by_fix(project, "--to pinned") ==
        ProjectFiles{{"fit.py", calling("evaluation_strategy='no'")}});
}

TEST_CASE("a fork's own choice is still a warning after a fix") {
  const Sandbox box;
  write_project(box, {{"requirements.txt", "git+https://example.org/me/transformers@v4.56.0\n"},
                      {"fit.py", calling("optim='mine', evaluation_strategy='no'")}});
  CHECK(contains(box.run("check --fix").out, "0 errors, 1 warning; 1 fixed"));
}

TEST_CASE("--fix writes through no link that leads out of the named folders") {
  const Sandbox box;
  const std::string old_call = calling("evaluation_strategy='no'");
  box.write("outside/fit.py", old_call);
  box.write("project/real.py", old_call);
  REQUIRE(
      box.shell("cd project && ln -s ../outside/fit.py . && ln -s real.py alias.py").exit_code ==
      0);
  for (const char* command : {"trainargs check --fix --to 4.57 project",
                              "cd project && trainargs check --fix --to 4.57 --hook fit.py"}) {
    CHECK(contains(box.shell(command).out, "leads out of the named folders"));
    CHECK(box.read("outside/fit.py") == old_call);
  }
  CHECK(box.read("project/real.py") == calling("eval_strategy='no'"));
  CHECK(box.shell("test -L project/alias.py").exit_code == 0);
}

}  // namespace trainargs
