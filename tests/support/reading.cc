#include "reading.h"

#include <zlib.h>

#include <stdexcept>

namespace trainargs {

const Value& ReadResult::root() const {
  if (!document) throw std::runtime_error(findings.all().back().message);
  return document->root;
}

const Value& ReadResult::at(std::string_view path) const {
  const Value* member = root().find_path(path);
  if (!member) throw std::runtime_error(concat(path, " is not in ", line()));
  return *member;
}

std::string ReadResult::source_of(std::string_view path) const {
  return std::string(text_at(sources, at(path).span()));
}

std::string ReadResult::position() const {
  REQUIRE(!findings.all().empty());
  const Position where = Locator(sources[0].text).locate(findings.all().back().span.begin);
  return concat(std::to_string(where.line), ":", std::to_string(where.column));
}

void ReadResult::check_refused(Rule rule, std::string_view words) const {
  INFO("expected a refusal with: ", words);
  REQUIRE(!document);
  const Diagnostic& cause = findings.all().back();
  const std::string said = concat(cause.message, "; ", cause.help);
  INFO(said);
  CHECK(cause.rule == rule);
  CHECK(cause.severity == Severity::error);
  CHECK(contains(said, words));
}

std::string reader_fixture(std::string_view name) {
  return file_bytes(project_path(concat("testdata/readers/", name)));
}

std::string repeated(std::string_view text, std::size_t times) {
  if (text.size() == 1) {
    std::string all(times, text[0]);
    return all;
  }
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

std::string little_endian(std::size_t number, std::size_t size) {
  std::string bytes;
  for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

std::string pickled(std::string_view text) {
  return concat("X", little_endian(text.size(), 4), text);
}

std::string pickled_member(std::string_view opcodes) {
  return concat("\x80\x02}", pickled("x"), opcodes, "s.");
}

std::string zip_of(std::string_view name, std::string_view content, std::size_t copies) {
  const auto* raw = reinterpret_cast<const Bytef*>(content.data());
  uLongf size = compressBound(content.size());
  std::string packed(size, '\0');
  REQUIRE(compress2(reinterpret_cast<Bytef*>(packed.data()), &size, raw, content.size(), 1) ==
          Z_OK);
  packed = packed.substr(2, size - 6);  // without zlib's header and checksum

  const std::string fields =
      concat(little_endian(20, 4), little_endian(Z_DEFLATED, 2), little_endian(0, 4),
             little_endian(crc32_z(0, raw, content.size()), 4), little_endian(packed.size(), 4),
             little_endian(content.size(), 4), little_endian(name.size(), 4));
  const std::string entry = concat("PK\x03\x04", fields, name, packed);
  const std::string directory = repeated(
      concat("PK\x01\x02", little_endian(20, 2), fields, std::string(14, '\0'), name), copies);
  return concat(entry, directory, "PK\x05\x06", little_endian(0, 4),
                repeated(little_endian(copies, 2), 2), little_endian(directory.size(), 4),
                little_endian(entry.size(), 4), little_endian(0, 2));
}

}  // namespace trainargs
