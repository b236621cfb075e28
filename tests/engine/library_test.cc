// The engine as a library, on files that exist only in memory.
#include <algorithm>
#include <map>

#include "../cli/fixtures.h"
#include "base/failure.h"
#include "engine/check.h"
#include "engine/migrate.h"

namespace trainargs {
namespace {

/// One folder of files. Writing to `full` fails.
class MemoryFiles final : public FileSystem {
 public:
  std::map<std::string, std::string> contents;
  std::string full;

  std::string read(const std::string& path, Streams /*streams*/) override {
    if (!contents.contains(path)) throw ReadFailure(Rule::unreadable_file, "no such file");
    return contents[path];
  }
  std::optional<std::string> read_start(const std::string& path, std::size_t most) override {
    return contents.contains(path) ? std::optional(contents[path].substr(0, most)) : std::nullopt;
  }
  FileStatus status(const std::string& path) override {
    if (!contents.contains(path)) return {};
    return {FileStatus::Kind::file, 0, std::hash<std::string>()(path), 1};
  }
  std::vector<FolderEntry> list(const std::string& /*folder*/) override { return {}; }
  std::string real_path(const std::string& path) override { return path; }
  bool is_own_name(const std::string& /*folder*/) override { return false; }
  std::unique_ptr<PendingFile> create(const std::string& path,
                                      const std::string& /*model*/) override {
    return std::make_unique<File>(*this, path);
  }
  void make_folders(const std::string& /*path*/) override {}
  std::string remove(const std::string& path) override {
    return contents.erase(path) > 0 ? "" : "No such file";
  }
  std::string rename(const std::string& from, const std::string& to) override {
    contents[to] = contents.at(from);
    return remove(from);
  }
  std::string flush(const std::string& /*path*/) override { return ""; }
  void clear_leftover(const std::string& /*path*/) override {}

 private:
  class File final : public PendingFile {
   public:
    File(MemoryFiles& files, std::string path) : files_(files), path_(std::move(path)) {}
    void append(std::string_view bytes) override { bytes_ += bytes; }
    void commit() override {
      if (failure().empty()) files_.contents[path_] = bytes_;
    }
    [[nodiscard]] std::string failure() const override {
      return path_ == files_.full ? "No space left" : "";
    }

   private:
    MemoryFiles& files_;
    std::string path_;
    std::string bytes_;
  };
};

}  // namespace

TEST_CASE("a conversion's result outlives the converter") {
  MemoryFiles files;
  files.contents["training_args.bin"] = checkpoint("bert-4.36");
  const ConvertedFile file = Converter(files, {.options = {.set = {{"note", "first try"}}}}, {})
                                 .convert_path({"training_args.bin"});
  const Conversion& conversion = file.conversions.at(0);
  CHECK(conversion.status == Status::written);
  CHECK(json(files.contents.at("training_args.json")) == conversion.migration->output);
  const auto added = std::ranges::find(conversion.migration->changes, "note", &Change::key);
  CHECK(*added->after == Value("first try"));
}

TEST_CASE("an origin file that cannot be written fails the conversion") {
  MemoryFiles files;
  files.contents["training_args.bin"] = checkpoint("bert-4.36");
  files.full = "training_args.origin.json";
  const ConvertedFile file = Converter(files, {}, {}).convert_path({"training_args.bin"});
  CHECK(file.conversions.at(0).status == Status::failed);
  CHECK(file.conversions.at(0).findings.mentions(Rule::write_failed, ""));
}

TEST_CASE("fixes that cannot be written are not counted, and their findings stay") {
  MemoryFiles files;
  files.contents["training_args.yaml"] = "save_strategy: no\n";
  const auto in_turn = [](Walk& walk, const auto& work) {
    while (const std::optional<Found> found = walk.next()) work (*found)();
  };
  const auto fix = [&] {
    return check_store({files, {"training_args.yaml"}, {}, in_turn}, {.fixing = Fixing::write})
        .files.at(0);
  };
  files.full = "training_args.yaml";
  const CheckedFile refused = fix();
  CHECK_FALSE(refused.revision);
  CHECK(refused.findings.mentions(Rule::yaml_boolean, "save_strategy"));
  files.full.clear();
  CHECK(fix().revision.value_or(Revision()).fixed == 1);
  CHECK(files.contents["training_args.yaml"] == "save_strategy: \"no\"\n");
}

}  // namespace trainargs
