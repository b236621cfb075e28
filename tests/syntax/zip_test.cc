#include <zlib.h>

#include "../support/reading.h"

namespace trainargs {
namespace {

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
