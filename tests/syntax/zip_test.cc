#include <zlib.h>

#include <random>

#include "../support/reading.h"
#include "syntax/pickle/checksum.h"

namespace trainargs {
namespace {

TEST_CASE("the checksum is zlib's, for any length and from any address") {
  std::mt19937 draw(1);
  std::string bytes(5000, '\0');
  for (char& byte : bytes) byte = static_cast<char>(draw());
  for (std::size_t size = 0; size < 4900; size += size < 100 ? 1 : 97) {
    const std::string_view part = std::string_view(bytes).substr(size % 16, size);
    CHECK(checksum_of(part) == crc32_z(0, reinterpret_cast<const Bytef*>(part.data()), size));
  }
}

TEST_CASE("an archive that was saved with checksums off is read") {
  std::string archive = zip_of("a/data.pkl", pickled_member("K\x07"));
  const auto set_checksum = [&](std::size_t checksum) {
    archive.replace(14, 4, little_endian(checksum, 4));
    archive.replace(archive.rfind("PK\x01\x02") + 16, 4, little_endian(checksum, 4));
  };
  set_checksum(0);
  CHECK(ReadResult("a.bin", archive).line() == R"({"x": 7})");
  set_checksum(1);
  ReadResult("a.bin", archive).check_refused(Rule::corrupt_file, "checksum");
}

}  // namespace
}  // namespace trainargs
