// The program's `new` and `delete`. Each file makes and frees hundreds of small strings, so a
// thread keeps freed blocks for its next file. All are blocks of malloc, which any thread may keep
// or free. A sanitizer brings its own operators, and the linker then leaves this file out.
#include <array>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

// Blocks hold 8, 24, 40 ... bytes, which with the header of glibc's malloc wastes none.
constexpr std::size_t kSmallest = 8;
constexpr std::size_t kStep = 16;
constexpr std::size_t kSizes = 24;
constexpr std::size_t kLargest = kSmallest + (kSizes - 1) * kStep;
constexpr std::size_t kMostKeptOfASize = 256;

struct Block {
  Block* next;
};

struct Kept {
  Block* first;
  std::size_t count;
};

thread_local std::array<Kept, kSizes> kept_by_size{};

constexpr std::size_t index_for(std::size_t size) { return (size + kStep - kSmallest - 1) / kStep; }

[[gnu::noinline]] void* new_block(std::size_t size) {
  void* block = std::malloc(size);
  if (!block) throw std::bad_alloc();
  return block;
}

}  // namespace

void* operator new(std::size_t size) {
  if (size > kLargest) return new_block(size);
  Kept& kept = kept_by_size[index_for(size)];
  Block* block = kept.first;
  if (!block) return new_block(kSmallest + index_for(size) * kStep);
  kept = {block->next, kept.count - 1};
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }

// Clang before 19 declares it only with -fsized-deallocation; without, no block is kept.
void operator delete(void* block, std::size_t size) noexcept {
  if (!block || size > kLargest || kept_by_size[index_for(size)].count == kMostKeptOfASize)
    return std::free(block);
  Kept& kept = kept_by_size[index_for(size)];
  kept = {new (block) Block{kept.first}, kept.count + 1};
}
