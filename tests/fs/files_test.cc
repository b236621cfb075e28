// Nothing that lies around is lost or taken over.
#include <unistd.h>

#include "../cli/fixtures.h"
#include "../support/checking.h"

namespace trainargs {
namespace {

constexpr std::string_view kFixable = "output_dir: runs\nseed: 1\nsave_strategy: no\n";

}  // namespace

TEST_CASE("the report never replaces a file that the run reads or writes") {
  const Sandbox box;
  constexpr std::string_view kFsdp = R"({"limit_all_gathers": true})";
  box.write("sub/shard.json", kFsdp);
  box.write("sub/a.yaml", "output_dir: runs\nfsdp: full_shard\nfsdp_config: shard.json\n");
  box.write("sub/b.yaml", "output_dir: runs\nseed: 1\nmax_steps: 2\n");
  REQUIRE(box.shell("ln -s sub/shard.json link.json").exit_code == 0);
  for (const std::string_view options :
       {"sub/shard.json --dry-run", "./sub/../sub/shard.json --dry-run", "link.json -o -"}) {
    CHECK(box.run(concat("migrate sub/a.yaml --report ", options)).exit_code == 2);
    CHECK(box.read("sub/shard.json") == kFsdp);
  }
  CHECK(box.run("migrate sub/a.yaml sub/b.yaml --report sub/b.training_args.json").exit_code == 2);
  CHECK(box.shell("ls -A sub | grep -e tmp -e ^b.training").out.empty());
}

TEST_CASE("with its standard streams closed, the program writes no report into an output") {
  const Sandbox box;
  fill_store(box, 100);
  REQUIRE(box.run("migrate -q store --out-dir right").exit_code == 0);
  CHECK(box.run("migrate -v -j 4 store --out-dir closed --report r.md <&- >&- 2>&-").exit_code ==
        1);
  CHECK(box.shell("diff -r right closed").exit_code == 0);
  CHECK(contains(box.read("r.md"), "## store/"));
}

TEST_CASE("a pipe in a store is refused, not waited for") {
  const Sandbox box;
  fill_store(box, 2);
  REQUIRE(box.shell(concat("mkfifo ", run_name(0), "/training_args.json ", run_name(1),
                           "/training_args.origin.json"))
              .exit_code == 0);
  const Outcome outcome = box.shell("timeout 60 trainargs migrate --force store");
  CHECK(outcome.exit_code == 1);
  CHECK(contains(outcome.out, "2 conflict"));
  // A writer that stays silent would keep a reader waiting.
  const Outcome checked = box.shell(
      concat("exec 3<>", run_name(0), "/training_args.json; timeout 60 trainargs check store"));
  CHECK(contains(checked.out, "this is not a regular file"));
}

TEST_CASE("--fix leaves read-only and hard-linked files as they are, and says why") {
  const Sandbox box;
  vouch_for_recipes(box);
  box.write("a.yaml", kFixable);
  box.write("b.yaml", kFixable);
  REQUIRE(box.shell("chmod 444 a.yaml; ln b.yaml copy").exit_code == 0);
  const Outcome outcome = box.run("check --fix .");
  CHECK(contains(outcome.out,
                 "a.yaml: error[write-failed]: cannot write the fixes: it is read-only"));
  CHECK(contains(outcome.out,
                 "b.yaml: error[write-failed]: cannot write the fixes: it has other hard"));
  CHECK(box.read("a.yaml") == kFixable);
  CHECK(box.shell("test b.yaml -ef copy").exit_code == 0);
}

TEST_CASE("--fix as root keeps the file's owner" * doctest::skip(::geteuid() != 0)) {
  const Sandbox box;
  box.write("a.yaml", kFixable);
  REQUIRE(box.shell("chown 1234:4321 a.yaml; chmod 640 a.yaml").exit_code == 0);
  CHECK(contains(box.run("check --fix a.yaml").out, "fixed 1"));
  CHECK(box.shell("stat -c '%u:%g %a' a.yaml").out == "1234:4321 640\n");
}

TEST_CASE("installed environments are neither checked nor fixed") {
  const Sandbox box;
  vouch_for_recipes(box);
  for (const std::string_view folder : {".venv/share", "py311/src", "forge/etc"})
    box.write(concat(folder, "/a.yaml"), kFixable);
  box.write("py311/pyvenv.cfg", "");
  box.write("forge/conda-meta/history", "");
  CHECK(box.run("check --fix").exit_code == 0);
  REQUIRE(box.shell("ln -s .venv/share/a.yaml link.yaml").exit_code == 0);
  CHECK(contains(box.run("check --fix").out, "a link into an installed environment"));
  CHECK(box.read(".venv/share/a.yaml") == kFixable);
  CHECK(box.run("check py311").exit_code == 1);
}

// A sanitizer cannot even start under such a limit.
TEST_CASE("a limit on memory costs threads, and running out of it is named" *
          doctest::skip(TRAINARGS_SANITIZED)) {
  const Sandbox box;
  fill_store(box, 400);
  CHECK(contains(box.shell("ulimit -v 1000000; trainargs migrate -j 64 --dry-run store").out,
                 "400 files: 400 would-write"));
  REQUIRE(box.shell("truncate -s 31000000 training_args.bin").exit_code == 0);
  const Outcome starved = box.shell("ulimit -v 30000; trainargs migrate training_args.bin");
  CHECK(contains(starved.out,
                 "training_args.bin: error[limit-exceeded]: there is not enough memory"));
}

}  // namespace trainargs
