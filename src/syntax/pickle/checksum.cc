#include "syntax/pickle/checksum.h"

#include <zlib.h>

#ifdef __x86_64__
#include <cpuid.h>
#include <wmmintrin.h>
#endif

namespace trainargs {
namespace {

std::uint32_t continue_checksum(std::uint32_t so_far, const void* bytes, std::size_t size) {
  return static_cast<std::uint32_t>(crc32_z(so_far, static_cast<const Bytef*>(bytes), size));
}

#ifdef __x86_64__
constexpr std::size_t kBlock = sizeof(__m128i);

bool multiplies_without_carry() {
  constexpr unsigned kFeatures = 1;
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  __cpuid(kFeatures, eax, ebx, ecx, edx);
  return (ecx & bit_PCLMUL) != 0;
}

/// Folds each block into the next, until one is left that has the checksum of them all. zlib, which
/// takes several times as long on x86, then does only that one and the bytes after it.
[[gnu::target("pclmul")]] std::uint32_t folded_checksum(std::string_view bytes) {
  // x^96 and x^160 modulo the polynomial, with their bits in the checksum's order.
  const __m128i factors = _mm_set_epi64x(0x0CCAA009E, 0x1751997D0);
  const auto* block = reinterpret_cast<const __m128i*>(bytes.data());
  const __m128i* const end = block + bytes.size() / kBlock;
  // A checksum starts with all bits set. That is done here, and so zlib must start with none.
  __m128i folded = _mm_xor_si128(_mm_loadu_si128(block), _mm_cvtsi32_si128(-1));
  constexpr std::uint32_t kNoBitsSet = ~0U;
  while (++block != end) {
    const __m128i low = _mm_clmulepi64_si128(folded, factors, 0x00);
    const __m128i high = _mm_clmulepi64_si128(folded, factors, 0x11);
    folded = _mm_xor_si128(_mm_xor_si128(low, _mm_loadu_si128(block)), high);
  }
  return continue_checksum(continue_checksum(kNoBitsSet, &folded, kBlock), end,
                           bytes.size() % kBlock);
}
#endif

}  // namespace

std::uint32_t checksum_of(std::string_view bytes) {
#ifdef __x86_64__
  static const bool kCanFold = multiplies_without_carry();
  if (kCanFold && bytes.size() >= kBlock) return folded_checksum(bytes);
#endif
  return continue_checksum(0, bytes.data(), bytes.size());
}

}  // namespace trainargs
