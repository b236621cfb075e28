#include "fixtures.h"

namespace trainargs {

TEST_SUITE("batch") {
  TEST_CASE("the report is the same for any number of threads") {
    const Sandbox box;
    fill_store(box, 150);
    box.write("store/run-1070/training_args.bin", "");
    for (const std::string_view format : {"text", "json", "markdown"}) {
      const Outcome one = box.run(concat("migrate store --dry-run -j 1 --format ", format));
      CHECK(one.exit_code == 1);
      CHECK(box.run(concat("migrate store --dry-run -j 7 --format ", format)).out == one.out);
    }
    CHECK(box.run("check store -j 7").out == box.run("check store -j 1").out);
  }

  TEST_CASE("one bad file stops no other, and is listed last") {
    const Sandbox box;
    fill_store(box, 40);
    box.write("store/run-1003/training_args.bin", "version https://git-lfs.github.com/spec/v1\n");
    const Outcome run = box.run("migrate store -j 4");
    CHECK(run.exit_code == 1);
    const std::size_t failure = run.out.find("run-1003/training_args.bin: error[lfs-pointer]");
    REQUIRE(failure != std::string::npos);
    CHECK(contains(run.out.substr(failure), "git lfs pull"));
    CHECK_FALSE(contains(run.out.substr(failure), "warning["));
    CHECK(run.out.ends_with("40 files: 39 written, 1 failed\n"));
    CHECK_FALSE(box.exists("store/run-1003/training_args.json"));
    CHECK(box.read("store/run-1038/training_args.json") ==
          box.read("store/run-1000/training_args.json"));
  }

  TEST_CASE("a second run finishes the job and clears up") {
    const Sandbox box;
    fill_store(box, 40);
    REQUIRE(box.run("migrate store/run-1000 store/run-1001").exit_code == 0);
    box.write("store/run-1000/.training_args.json.trainargs-tmp", "{\"half");
    box.write("store/run-1002/.training_args.json.trainargs-tmp", std::string(9000, 'x'));
    const Value report = json(box.run("migrate store --format json").out);
    CHECK(at(report, "summary.written") == Value(38));
    CHECK(at(report, "summary.unchanged") == Value(2));
    CHECK(box.shell("find store -name '*tmp*'").out.empty());
    CHECK(box.read("store/run-1002/training_args.json") ==
          box.read("store/run-1000/training_args.json"));
  }

  TEST_CASE("a signal in mid-batch leaves only whole files") {
    for (const std::string_view signal : {"KILL", "INT"}) {
      const Sandbox box;
      fill_store(box, 300);
      // The report fills a pipe that nobody reads, so the batch is held part-way until the signal.
      const Outcome stopped =
          box.shell(concat("mkfifo pipe; exec 3<>pipe; timeout -s ", signal,
                           " 600 trainargs migrate store -j 2 --format json >pipe & job=$!\n",
                           "until [ -e store/run-1005/training_args.json ]; do sleep 0.01; done; "
                           "kill -ALRM $job; wait $job"));
      CHECK(stopped.exit_code != 0);
      const Value report = json(box.run("migrate store --format json").out);
      CHECK(at(report, "summary.conflict") == Value(0));
      CHECK(at(report, "summary.unchanged").number() >= 1);
      CHECK(box.shell("find store -type f | wc -l").out == "900\n");
      CHECK(box.read("store/run-1000/training_args.bin") == checkpoint("bert-4.36"));
    }
  }

  TEST_CASE("two runs over one store do not disturb each other") {
    const Sandbox box;
    fill_store(box, 100);
    CHECK(
        box.shell("trainargs migrate store -q & trainargs migrate store -q && wait $!").exit_code ==
        0);
    CHECK(at(json(box.run("migrate store --format json").out), "summary.unchanged") == Value(100));
  }

  TEST_CASE("a closed pipe does not end the batch") {
    const Sandbox box;
    fill_store(box, 60);
    CHECK(box.shell("trainargs migrate store --format json | head -c 1").err.empty());
    CHECK(box.shell("find store -name training_args.json | wc -l").out == "60\n");
  }
}

TEST_CASE("the search takes only training_args.bin, and follows no link to a folder") {
  const Sandbox box;
  fill_store(box, 2);
  box.write("store/.gitignore", "*\n");
  box.write("store/.hidden/training_args.bin", checkpoint("bert-4.36"));
  // Opening the pipe for reading would release its writer.
  const Outcome run = box.shell(
      "ln -s .. store/run-1000/loop; mkfifo store/pytorch_model.bin\n"
      "(echo weights >store/pytorch_model.bin) & trainargs migrate store; timeout 60 cat "
      "store/pytorch_model.bin");
  CHECK(run.out.ends_with("3 files: 3 written\nweights\n"));
}

TEST_CASE("a batch's short report has the lines and the files that its long one has") {
  const Sandbox box;
  const std::string store = project_path("testdata/checkpoints");
  for (const std::string_view target : {"", " --to latest", " --to 4.36"}) {
    const std::string command = concat("migrate '", store, "' --force --out-dir out", target);
    const Outcome brief = box.shell(concat("rm -rf out; trainargs ", command, "; cp -r out short"));
    const Outcome verbose = box.shell(concat("rm -rf out; trainargs ", command, " -v"));
    CHECK(contains(brief.out, "written"));
    for (const std::string_view line : split(brief.out, "\n")) {
      if (contains(line, "]: ") || contains(line, " -> ")) CHECK(contains(verbose.out, line));
    }
    CHECK(box.shell("diff -r out short && rm -r short").exit_code == 0);
  }
}

TEST_CASE("a search reads a pickle of any size whole, in a folder of any size") {
  const Sandbox box;
  for (const std::size_t size : {32'700U, 32'768U, 70'000U}) {
    const std::string pickle =
        file_bytes(project_path("testdata/checkpoints/bert-4.36/training_args.bin"));
    // An archive may have anything before its end.
    const std::size_t end = pickle.rfind("PK\x05\x06");
    box.write(
        concat("store/", std::to_string(size), "/training_args.bin"),
        concat(pickle.substr(0, end), std::string(size - pickle.size(), ' '), pickle.substr(end)));
  }
  for (int filler = 0; filler < 1500; ++filler)
    box.write(concat("store/a-name-that-fills-a-listing-", std::to_string(filler)), "");
  CHECK(box.run("migrate store").out.ends_with("3 files: 3 written\n"));
}

TEST_CASE("a path given twice, or inside another, counts once") {
  const Sandbox box;
  fill_store(box, 3);
  CHECK(box.run("migrate store ./store/ store/run-1001 store/run-1002/training_args.bin")
            .out.ends_with("3 files: 3 written\n"));
}

TEST_CASE("--out-dir mirrors the tree and leaves the store alone") {
  const Sandbox box;
  fill_store(box, 3);
  CHECK(box.run("migrate store --out-dir out --exclude 'run-1001'").exit_code == 0);
  CHECK(box.shell("find . -name '*args.json' | sort").out ==
        "./out/run-1000/training_args.json\n./out/run-1002/training_args.json\n");
}

TEST_CASE("--files-from gives each file the same place, however the list is split") {
  const Sandbox box;
  fill_store(box, 2);
  box.write("store/a,b\nc/training_args.bin", checkpoint("bert-4.36"));
  CHECK(
      box.shell(
             "find store -name '*.bin' -print0 | trainargs migrate -0 --files-from - --out-dir all")
          .exit_code == 0);
  CHECK(box.exists("all/store/a,b\nc/training_args.json"));
  box.write("list", "store/run-1001/training_args.bin\r\n");
  CHECK(box.run("migrate --files-from list --out-dir one").exit_code == 0);
  CHECK(box.read("one/store/run-1001/training_args.json") ==
        box.read("all/store/run-1001/training_args.json"));
}

TEST_CASE("a folder without inputs is a failure") {
  const Outcome run = Sandbox().run("migrate .");
  CHECK(run.exit_code == 1);
  CHECK(contains(run.err, "no training_args.bin"));
}

TEST_CASE("a terminal gets a progress bar, and a file none") {
  const Sandbox box;
  fill_store(box, 40);
  CHECK(contains(box.shell("script -qec 'trainargs migrate store --dry-run' /dev/null").out,
                 "] 40/40"));
  CHECK(box.run("migrate store --dry-run").err.empty());
}

}  // namespace trainargs
