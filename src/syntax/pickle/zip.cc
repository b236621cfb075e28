#include "syntax/pickle/zip.h"

#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"

namespace trainargs {
namespace {

struct Cursor {
  std::string_view bytes;
  std::size_t at = 0;
};

Cursor& cursor_of(voidpf stream) { return *static_cast<Cursor*>(stream); }

/// Lets minizip read from memory.
zlib_filefunc64_def memory_functions(Cursor& cursor) {
  zlib_filefunc64_def functions{};
  functions.opaque = &cursor;
  functions.zopen64_file = [](voidpf opaque, const void*, int) { return opaque; };
  functions.zread_file = [](voidpf, voidpf stream, void* out, uLong size) -> uLong {
    Cursor& from = cursor_of(stream);
    const std::size_t count = std::min<std::size_t>(size, from.bytes.size() - from.at);
    std::memcpy(out, from.bytes.data() + from.at, count);
    from.at += count;
    return count;
  };
  functions.ztell64_file = [](voidpf, voidpf stream) -> ZPOS64_T { return cursor_of(stream).at; };
  functions.zseek64_file = [](voidpf, voidpf stream, ZPOS64_T offset, int origin) -> long {
    Cursor& from = cursor_of(stream);
    if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += from.at;
    if (origin == ZLIB_FILEFUNC_SEEK_END) offset += from.bytes.size();
    if (offset > from.bytes.size()) return -1;
    from.at = offset;
    return 0;
  };
  functions.zclose_file = [](voidpf, voidpf) { return 0; };
  functions.zerror_file = [](voidpf, voidpf) { return 0; };
  return functions;
}

struct Closer {
  void operator()(void* archive) const { unzClose(archive); }
};

/// Makes the pickle the archive's current entry.
unz_file_info64 find_pickle(unzFile archive) {
  int status = UNZ_OK;
  for (std::size_t seen = 0; status == UNZ_OK; status = unzGoToNextFile(archive)) {
    if (++seen > limits::kZipEntries) fail_limit("the number of zip entries", limits::kZipEntries);
    unz_file_info64 info{};
    std::array<char, 1024> name{};
    status = unzGetCurrentFileInfo64(archive, &info, name.data(), name.size() - 1, nullptr, 0,
                                     nullptr, 0);
    if (status != UNZ_OK) break;
    if (last_part(name.data(), '/') == "data.pkl") return info;
  }
  if (status != UNZ_END_OF_LIST_OF_FILE) fail_corrupt("its zip directory is damaged");
  throw ReadFailure(Rule::corrupt_file,
                    "this zip archive has no data.pkl, so torch.save did not write it",
                    "if a training_args.bin is inside, unpack it first");
}

}  // namespace

std::string_view extract_torch_pickle(std::string_view archive, std::string& inflated) {
  // minizip would open an archive whose end record lacks its last bytes.
  constexpr std::size_t kEndRecord = 22;
  const std::size_t end_record = archive.rfind("PK\x05\x06");
  if (end_record == std::string_view::npos || archive.size() - end_record < kEndRecord) {
    fail_truncated("the zip directory at its end is missing");
  }
  Cursor cursor{archive};
  zlib_filefunc64_def functions = memory_functions(cursor);
  const std::unique_ptr<void, Closer> zip(unzOpen2_64("", &functions));
  if (!zip) fail_corrupt("its zip directory is damaged");
  const unz_file_info64 entry = find_pickle(zip.get());
  const std::size_t size = entry.uncompressed_size;
  if (size > limits::kFileBytes) fail_limit("the size of the inflated pickle", limits::kFileBytes);
  if (unzOpenCurrentFile(zip.get()) != UNZ_OK) {
    fail_corrupt("the zip header of data.pkl is damaged");
  }
  std::string_view pickle;
  if (entry.compression_method == 0) {  // as torch writes it; minizip would copy it byte by byte
    const std::size_t begin = unzGetCurrentFileZStreamPos64(zip.get());
    pickle = archive.substr(std::min(begin, archive.size()), size);
  } else {
    inflated.resize(size);
    const int count = unzReadCurrentFile(zip.get(), inflated.data(), static_cast<unsigned>(size));
    pickle = std::string_view(inflated).substr(0, static_cast<std::size_t>(std::max(count, 0)));
  }
  // After torch.serialization.set_crc32_options(False), torch writes zero for a checksum.
  const bool has_checksum = entry.crc != 0;
  const auto* bytes = reinterpret_cast<const Bytef*>(pickle.data());
  if (pickle.size() != size || (has_checksum && crc32_z(0, bytes, size) != entry.crc)) {
    fail_corrupt("data.pkl does not match its checksum");
  }
  return pickle;
}

}  // namespace trainargs
