#include "../support/reading.h"

namespace trainargs {
namespace {

ReadResult bin(std::string_view bytes) { return {"training_args.bin", bytes}; }

TEST_CASE("a Git LFS pointer says what to run, under any name") {
  for (const std::string_view name : {"training_args.bin", "a.json", "a.yaml"}) {
    ReadResult(name, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n")
        .check_refused(Rule::lfs_pointer, "git lfs pull");
  }
}

TEST_CASE("an empty file is called empty") {
  for (const std::string_view bytes : {"", " \r\n", "\xEF\xBB\xBF"}) {
    bin(bytes).check_refused(Rule::empty_file);
    ReadResult("a.json", bytes).check_refused(Rule::empty_file);
  }
}

TEST_CASE("what a failed download leaves is not taken for a pickle") {
  bin("<!DOCTYPE html><html>").check_refused(Rule::corrupt_file, "web page");
  bin("\x1F\x8B\x08").check_refused(Rule::corrupt_file, "gzip");
  for (const std::string_view text : {"Entry not found", "Invalid username", "Please log in"}) {
    bin(text).check_refused(Rule::corrupt_file, "not a torch file");
  }
  bin(std::string(100, '\0')).check_refused(Rule::corrupt_file, "not a torch file");
}

TEST_CASE("text pasted from a web page gets its cause") {
  ReadResult("a.json", "```json\n{}\n```\n").check_refused(Rule::syntax_error, "code fence");
  ReadResult("a.yaml", "```yaml\na: 1\n```\n").check_refused(Rule::syntax_error, "code fence");
  ReadResult("a.json", "{\n\u00A0\"a\": 1}").check_refused(Rule::syntax_error, "no-break space");
  ReadResult("a.yaml", "a:\u00A0x\nb: 2\n").check_refused(Rule::syntax_error, "no-break space");
}

TEST_CASE("weights are called weights") {
  bin(reader_fixture("weights.bin")).check_refused(Rule::model_weights, "2 tensors");
  bin(reader_fixture("tensor_list.bin")).check_refused(Rule::model_weights, "2 tensors");
  bin(reader_fixture("module.bin")).check_refused(Rule::model_weights, "module");
  bin(concat(little_endian(2, 8), "{}")).check_refused(Rule::model_weights, "safetensors");
  bin("GGUF\x03").check_refused(Rule::model_weights, "GGUF");
  bin("\x89HDF\r\n").check_refused(Rule::model_weights, "HDF5");
}

TEST_CASE("a file cut at any byte is called cut") {
  for (const std::string_view name : {"zip.bin", "legacy.bin", "protocol0.bin", "protocol5.bin"}) {
    const std::string whole = reader_fixture(name);
    for (std::size_t size = 1; size < whole.size(); ++size) {
      INFO(name, " cut to ", size);
      bin(whole.substr(0, size)).check_refused(Rule::truncated_file);
    }
  }
}

TEST_CASE("JSON cut at any byte is a syntax error") {
  const std::string whole = R"({"a": [1.5e-3, true, null, NaN, "\u00e9"], "b": {"c": -12}})";
  for (std::size_t size = 1; size < whole.size(); ++size) {
    CAPTURE(size);
    bin(whole.substr(0, size)).check_refused(Rule::syntax_error, "JSON");
  }
}

TEST_CASE("a changed byte in an archive is refused, or changes no value") {
  const std::string whole = reader_fixture("zip.bin");
  const ReadResult intact = bin(whole);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(bytes[at] ^ 0x10);
    const ReadResult file = bin(bytes);
    CAPTURE(at);
    CHECK((!file.document || file.root() == intact.root()));
  }
}

TEST_CASE("a pickle that is still well formed fails its checksum") {
  std::string bytes = reader_fixture("zip.bin");
  bytes[bytes.find("cosine")] = 'C';
  bin(bytes).check_refused(Rule::corrupt_file, "checksum");
}

TEST_CASE("an archive that understates its pickle's size is corrupt") {
  std::string bytes = zip_of("a/data.pkl", pickled_member("N") + "more");
  bytes[22] = static_cast<char>(bytes[22] - 4);
  bytes[bytes.find("PK\x01\x02") + 24] = bytes[22];
  bin(bytes).check_refused(Rule::corrupt_file, "checksum");
}

TEST_CASE("another zip archive is not a torch file") {
  bin(zip_of("run/training_args.bin", "x")).check_refused(Rule::corrupt_file, "no data.pkl");
}

}  // namespace
}  // namespace trainargs
