// A set of files is written whole or not at all, whatever goes wrong and whenever.
#include "fs/transaction.h"

#include <filesystem>

#include "../support/failing_files.h"
#include "../support/sandbox.h"
#include "fs/disk.h"
#include "fs/journal.h"

#ifdef __linux__
#include <sys/xattr.h>
#endif

namespace trainargs {
namespace {

struct ThreeFiles {
  ThreeFiles() {
    for (const std::string_view name : {"p/run.sh", "p/src/train.py", "p/conf/a.yaml"}) {
      box.write(name, "old");
      changes.push_back({disk.real_path(box.path(name)), "old", "new"});
    }
  }

  [[nodiscard]] std::string contents() const {
    return concat(file_bytes(changes[0].path), " ", file_bytes(changes[1].path), " ",
                  file_bytes(changes[2].path));
  }
  [[nodiscard]] bool is_whole() const { return among({"old old old", "new new new"}, contents()); }
  [[nodiscard]] bool is_tidy() const {
    const std::filesystem::recursive_directory_iterator all(box.path("p"));
    return std::distance(begin(all), end(all)) == 5;
  }
  /// Whether the write came to its nth step.
  bool kill_at(int nth) {
    FailingFiles files(disk, Mishap::kill, nth);
    static_cast<void>(write_all_or_none(files, changes));
    return files.has_struck();
  }
  std::string finish(std::string_view folder = "p/conf") {
    FailingFiles files(disk, Mishap::kill, 1000);
    return join(finish_interrupted_writes(files, box.path(folder)), "\n");
  }

  Sandbox box;
  Disk disk;
  std::vector<FileChange> changes;
};

/// The first step at which a kill leaves these contents.
int step_that_leaves(std::string_view contents) {
  for (int nth = 0;; ++nth) {
    ThreeFiles set;
    REQUIRE(set.kill_at(nth));
    if (set.contents() == contents) return nth;
  }
}

}  // namespace

TEST_CASE("a set of files is written, and leaves nothing else behind") {
  ThreeFiles set;
  CHECK(!write_all_or_none(set.disk, set.changes));
  CHECK(set.contents() == "new new new");
  CHECK(set.is_tidy());
  CHECK(set.finish().empty());
}

TEST_CASE("one file that must not be replaced stops its whole set") {
  const std::vector<std::pair<std::string_view, std::string_view>> obstacles{
      {"chmod 444 a.yaml", "read-only"},
      {"ln a.yaml ../../b", "hard links"},
      {"printf odd > a.yaml", "has changed"},
      {"mv a.yaml ../../b; ln -s ../../b a.yaml", "not a regular file"}};
  for (const auto& [command, cause] : obstacles) {
    ThreeFiles set;
    REQUIRE(set.box.shell(concat("cd p/conf; ", command)).exit_code == 0);
    const WriteFailure failure = write_all_or_none(set.disk, set.changes).value_or(WriteFailure());
    CHECK(failure.path == set.changes[2].path);
    CHECK(contains(failure.cause, cause));
    CHECK(set.contents().starts_with("old old o"));
    CHECK(set.is_tidy());
  }
}

TEST_CASE("a failure or a full disk at any step leaves a set whole, and the result tells which") {
  for (const Mishap mishap : {Mishap::one_failure, Mishap::full_disk}) {
    for (int nth = 0;; ++nth) {
      CAPTURE(nth);
      ThreeFiles set;
      FailingFiles files(set.disk, mishap, nth);
      const std::string expected =
          write_all_or_none(files, set.changes) ? "old old old" : "new new new";
      CHECK(set.contents() == expected);
      set.finish();
      CHECK(set.contents() == expected);
      CHECK(set.is_tidy());
      if (!files.has_struck()) break;
    }
  }
}

TEST_CASE("after a kill at any step, and another during the repair, the next run mends the set") {
  int torn = 0;
  for (int nth = 0, again = 0;;) {
    CAPTURE(nth);
    CAPTURE(again);
    ThreeFiles set;
    if (!set.kill_at(nth)) break;
    const bool is_torn = !set.is_whole();
    torn += is_torn ? 1 : 0;
    FailingFiles files(set.disk, Mishap::kill, again);
    static_cast<void>(finish_interrupted_writes(files, set.box.path("p")));
    const std::string said = set.finish();
    CHECK(set.is_whole());
    CHECK(set.is_tidy());
    if (!said.empty()) CHECK(said.starts_with(set.contents()[0] == 'n' ? "completed" : "undid"));
    again = is_torn && files.has_struck() ? again + 1 : 0;
    nth += again == 0 ? 1 : 0;
  }
  CHECK(torn > 0);
}

TEST_CASE("what a user edits after a kill is never overwritten") {
  struct Interruption {
    std::vector<std::string_view> edited;
    std::string_view text;
    std::string_view contents;
    std::string_view said;
  };
  const int nth = step_that_leaves("new new old");
  for (const Interruption& one : std::vector<Interruption>{
           {{"p/run.sh"}, "mine", "mine new new", "completed"},
           {{"p/conf/a.yaml"}, "mine", "old old mine", "undid"},
           {{"p/run.sh"}, "old", "old old old", "undid"},
           {{"p/run.sh", "p/conf/a.yaml"}, "mine", "mine old mine", "what was edited since"}}) {
    ThreeFiles set;
    set.kill_at(nth);
    for (const std::string_view name : one.edited) set.box.write(name, one.text);
    CHECK(contains(set.finish(), one.said));
    CHECK(set.contents() == one.contents);
    CHECK(set.is_tidy());
  }
}

TEST_CASE("a journal that came with a repository changes no file") {
  ThreeFiles set;
  set.kill_at(step_that_leaves("new old old"));
  REQUIRE(set.box.shell("cp -a p clone").exit_code == 0);
  CHECK(contains(set.finish("clone"), "not written here"));
  CHECK(set.box.read("clone/run.sh") + set.box.read("clone/src/train.py") == "newold");

  // Even with true stamps, it reaches nothing outside its folder.
  const std::string text = set.box.read(concat("p/", kJournalName));
  REQUIRE(set.box.shell("mkdir q; ln -s ../p q/link").exit_code == 0);
  for (const std::string_view way : {"../p/", "link/"}) {
    std::string moved = text;
    for (const std::string_view name : {"run.sh", "src/train.py", "conf/a.yaml"})
      moved.insert(moved.find(name), way);
    set.box.write(concat("q/", kJournalName), moved);
    CHECK(contains(set.finish("q"), "no journal of ours"));
  }
  for (std::size_t size = 0; size < text.size(); ++size) {
    set.box.write(concat("q/", kJournalName), text.substr(0, size));
    set.finish("q");
  }
  CHECK(set.contents() == "new old old");
  CHECK(set.finish().starts_with("completed"));
}

#ifdef __linux__
TEST_CASE("a replaced file keeps its mode and its extended attributes") {
  for (const std::size_t count : {1U, 3U}) {
    ThreeFiles set;
    const char* path = set.changes[0].path.c_str();
    REQUIRE(set.box.shell("chmod 750 p/run.sh").exit_code == 0);
    const bool has_attributes = ::setxattr(path, "user.team", "nlp", 3, 0) == 0;
    REQUIRE(!write_all_or_none(set.disk, std::span(set.changes).first(count)));
    CHECK(set.box.shell("stat -c %a p/run.sh").out == "750\n");
    std::string value(3, ' ');
    ::getxattr(path, "user.team", value.data(), value.size());
    if (has_attributes) CHECK(value == "nlp");
  }
}
#endif

}  // namespace trainargs
