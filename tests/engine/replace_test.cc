// A pickle is deleted only where the files beside it hold all of it.
#include "../cli/fixtures.h"
#include "../support/failing_files.h"
#include "engine/migrate.h"
#include "fs/disk.h"

namespace trainargs {
namespace {

constexpr std::string_view kRunPickle = "run/training_args.bin";

/// The reason for which the pickle stays.
std::string reason_to_stay(const Sandbox& box, std::string_view arguments,
                           std::string_view pickle = kRunPickle) {
  CAPTURE(arguments);
  const Outcome outcome = box.run(concat("migrate --replace -q ", arguments));
  CHECK(outcome.exit_code == 1);
  CHECK(box.exists(pickle));
  CHECK(contains(outcome.out, "error[kept-pickle]"));
  return outcome.out;
}

/// Tells of success, and writes something else or lets the Trainer save meanwhile.
class MeddledFiles final : public ForwardingFileSystem {
 public:
  MeddledFiles(FileSystem& files, std::function<void()> meddle)
      : ForwardingFileSystem(files), meddle_(std::move(meddle)) {}
  std::string flush(const std::string& /*path*/) override {
    meddle_();
    return "";
  }

 private:
  std::function<void()> meddle_;
};

std::optional<PickleFate> replace_run(FileSystem& files, const Sandbox& box) {
  const ConvertedFile file =
      Converter(files, {.replace = true}, {}).convert_path({files.real_path(box.path(kRunPickle))});
  return file.conversions.at(0).pickle;
}

}  // namespace

TEST_CASE("--replace deletes the pickles of a store, and leaves the same runs") {
  const Sandbox box;
  for (const std::string_view name :
       {"token-4.36", "llama-fsdp-4.49", "deepspeed-4.51", "trl-dpo-4.46", "qwen-fsdp2-5.17",
        "hung-attribute-4.46", "t5-seq2seq-4.33", "trl-quantized-4.46"}) {
    box.write(concat("store/", name, "/training_args.bin"), checkpoint(name));
  }
  const std::string before = box.run("diff store --format json").out;
  const Value foreseen = json(box.run("migrate store --replace --dry-run --format json").out);
  CHECK(at(foreseen, "summary.pickles") == json(R"({"deleted": 0, "would-delete": 7, "kept": 1})"));
  CHECK(box.shell("find store -type f | wc -l").out == "8\n");

  const Outcome outcome = box.run("migrate store --replace --report r.json");
  CHECK(outcome.exit_code == 1);
  CHECK(contains(outcome.out, "store/token-4.36/training_args.bin: deleted\n"));
  CHECK(contains(outcome.out, "`model_init_kwargs.quantization_config` holds an object"));
  CHECK(outcome.out.ends_with("8 pickles: 7 deleted, 1 kept\n"));
  CHECK(at(items(json(box.read("r.json")), "files")[0], "pickle") == Value("deleted"));
  CHECK(box.shell("find store -name '*.bin'").out ==
        "store/trl-quantized-4.46/training_args.bin\n");
  CHECK(at(json(box.run("diff store --format json").out), "differences") ==
        at(json(before), "differences"));
  CHECK(box.run("migrate store/token-4.36 --replace").exit_code == 0);
}

TEST_CASE("a library that only --from names does not keep the pickle") {
  const Sandbox box;
  box.write(kRunPickle, checkpoint("bert-4.36"));
  CHECK(box.run("migrate run --replace --from 4.36,accelerate=0.33").exit_code == 0);
  CHECK_FALSE(box.exists(kRunPickle));
}

TEST_CASE("--replace keeps a pickle whose JSON was made to say something else") {
  const Sandbox box;
  box.write(kRunPickle, checkpoint("bert-4.36"));
  CHECK(contains(reason_to_stay(box, "run --to latest"), "not for its own release, 4.36"));
  CHECK(contains(reason_to_stay(box, "run"), "it was not converted"));
  CHECK(contains(reason_to_stay(box, "run --force --set seed=7"), "`seed` is 7 in the JSON"));
  CHECK(contains(reason_to_stay(box, "run --force --set fold=3"), "`fold` is only in the JSON"));
  CHECK(contains(reason_to_stay(box, "run --force --drop learning_rate"), "`learning_rate` is"));
  CHECK(contains(reason_to_stay(box, "run --force --devices 2"), "per_device_train_batch_size"));
  box.write("other.yaml", "seed: 1\n");
  for (const std::string_view more : {"-o a.json", "--out-dir out", "--no-origin", "other.yaml"})
    CHECK(box.run(concat("migrate run --replace --force ", more)).exit_code == 2);
  CHECK(box.run("migrate other.yaml --replace").exit_code == 0);
  CHECK(box.exists("other.yaml"));
  CHECK(box.run("migrate run --replace --force --to 4.36 --full").exit_code == 0);
  CHECK(!box.exists(kRunPickle));

  box.write(kRunPickle, checkpoint("llama-fsdp-4.49"));
  CHECK(contains(reason_to_stay(box, "run --force --drop fsdp_config"), "`fsdp_config`"));
  box.write(kRunPickle, checkpoint("deepspeed-4.51"));
  CHECK(contains(reason_to_stay(box, "run --force --set deepspeed=ds.json"), "`deepspeed` is"));
  box.write(kRunPickle, checkpoint("trl-sft-4.46"));
  CHECK(contains(reason_to_stay(box, "run --force --to trl=0.24"), "not for its own TRL"));
}

TEST_CASE("--replace deletes nothing through a link or in a Hub cache, and names the real file") {
  const Sandbox box;
  const std::string cache = "hub/models--me--bert/";
  box.write(kRunPickle, checkpoint("token-4.36"));
  box.write(cache + "blobs/0a1b", checkpoint("token-4.36"));
  box.write(cache + "snapshots/copy/training_args.bin", checkpoint("token-4.36"));
  REQUIRE(box.shell(concat("ln -s run alias; mkdir linked; ln -s ../run/training_args.bin linked; ",
                           "cd ", cache, "; mkdir snapshots/main; ",
                           "ln -s ../../blobs/0a1b snapshots/main/training_args.bin"))
              .exit_code == 0);
  const std::string in_cache = reason_to_stay(box, "hub", cache + "blobs/0a1b");
  CHECK(contains(in_cache, concat("/", cache, "blobs/0a1b\n")));
  CHECK(box.shell("find hub -name '*.bin' | wc -l").out == "2\n");
  for (const std::string_view path : {"linked", "alias", "alias/training_args.bin"})
    CHECK(contains(reason_to_stay(box, path), "/run/training_args.bin\n"));

  const std::vector<std::array<std::string_view, 3>> obstacles{
      {"ln training_args.bin twin", "hard links", "rm twin"},
      {"chmod 444 training_args.bin", "read-only", "chmod 644 training_args.bin"},
      {"mv training_args.json a; ln -s a training_args.json", "is a link",
       "rm training_args.json"}};
  for (const auto& [make, reason, undo] : obstacles) {
    REQUIRE(box.shell(concat("cd run; ", make)).exit_code == 0);
    CHECK(contains(reason_to_stay(box, "run"), reason));
    REQUIRE(box.shell(concat("cd run; ", undo)).exit_code == 0);
  }
  box.write("run/old.bin", checkpoint("token-4.36"));
  CHECK(contains(reason_to_stay(box, "run/old.bin", "run/old.bin"), "only a file named"));
  CHECK(box.run("migrate --replace ./linked/../run").exit_code == 0);
}

TEST_CASE("--replace goes by what the disk holds once it is flushed") {
  const std::vector<std::pair<std::string_view, std::string>> meddlings{
      {"run/training_args.json", ""},
      {"run/training_args.json", R"({"output_dir": "out"})"},
      {"run/training_args.origin.json", "{}"},
      {kRunPickle, checkpoint("token-4.36")}};
  for (const auto& meddling : meddlings) {
    const Sandbox box;
    Disk disk;
    box.write(kRunPickle, checkpoint("bert-4.36"));
    MeddledFiles files(disk, [&] { box.write(meddling.first, meddling.second); });
    CHECK(replace_run(files, box) == PickleFate::kept);
    CHECK(box.exists(kRunPickle));
  }
}

TEST_CASE("a kill or a full disk at any step of --replace leaves the pickle, and a rerun ends it") {
  for (const Mishap mishap : {Mishap::kill, Mishap::full_disk, Mishap::one_failure}) {
    int nth = 0;
    for (;; ++nth) {
      const Sandbox box;
      Disk disk;
      box.write(kRunPickle, checkpoint("hung-attribute-4.46"));
      FailingFiles files(disk, mishap, nth);
      const std::optional<PickleFate> fate = replace_run(files, box);
      if (!files.has_struck()) break;
      CHECK(fate == PickleFate::kept);
      CHECK(box.exists(kRunPickle));
      CHECK(replace_run(disk, box) == PickleFate::deleted);
    }
    CHECK(nth == 6);  // two files are written, they and their folder are flushed, and one goes
  }
}

TEST_CASE("no run is lost to a real kill or a real limit on file size") {
  const Sandbox box;
  fill_store(box, 60);
  REQUIRE(box.run("migrate store -q --out-dir right").exit_code == 0);
  CHECK(box.shell("ulimit -f 0; trainargs migrate store --replace >/dev/null").exit_code == 1);
  CHECK(box.shell("find store -type f | wc -l").out == "60\n");
  for (const int run : {5, 25, 45}) {
    static_cast<void>(
        box.shell(concat("trainargs migrate store --replace -q & while test -f ", run_name(run),
                         "/training_args.bin && kill -0 $!; do :; done;"
                         " kill -9 $!; wait")));
    CHECK(box.shell("for run in store/*; do test -f $run/training_args.bin || "
                    "diff -r $run right/${run#store/} || exit 1; done")
              .exit_code == 0);
  }
  CHECK(box.run("migrate store --replace -q").exit_code == 0);
  CHECK(box.shell("diff -r store right").exit_code == 0);
}

}  // namespace trainargs
