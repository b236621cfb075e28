// The program's `new` and `delete`. Each file makes and frees hundreds of small strings, so a
// thread keeps freed blocks for its next file. All are blocks of malloc, which any thread may keep
// or free. A sanitizer brings its own operators, and the linker then leaves this file out.
#include <array>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

// Small blocks hold 8, 24, 40 ... bytes, which with the header of glibc's malloc wastes none.
constexpr std::size_t kSmallest = 8;
constexpr std::size_t kSmallStep = 16;
constexpr std::size_t kSmallSizes = 32;
constexpr std::size_t kLargestSmall = kSmallest + (kSmallSizes - 1) * kSmallStep;
// A file also needs a few large ones, for its bytes and its tables.
constexpr std::size_t kLargeStep = 256;
constexpr std::size_t kLargeSizes = 100;
constexpr std::size_t kLargest = kLargestSmall + kLargeSizes * kLargeStep;

struct SizeClass {
  std::size_t index;
  std::size_t bytes;
  std::size_t most_kept;
};

constexpr SizeClass class_of(std::size_t size) {
  if (size <= kLargestSmall) {
    const std::size_t index = (size + kSmallStep - kSmallest - 1) / kSmallStep;
    return {index, kSmallest + index * kSmallStep, 256};
  }
  const std::size_t steps = (size - kLargestSmall + kLargeStep - 1) / kLargeStep;
  return {kSmallSizes + steps - 1, kLargestSmall + steps * kLargeStep, 4};
}

struct Block {
  Block* next;
};

struct Kept {
  Block* first;
  std::size_t count;
};

thread_local std::array<Kept, kSmallSizes + kLargeSizes> kept_by_size{};

[[gnu::noinline]] void* new_block(std::size_t size) {
  void* block = std::malloc(size);
  if (!block) throw std::bad_alloc();
  return block;
}

}  // namespace

void* operator new(std::size_t size) {
  if (size > kLargest) return new_block(size);
  const SizeClass fitting = class_of(size);
  Kept& kept = kept_by_size[fitting.index];
  Block* block = kept.first;
  if (!block) return new_block(fitting.bytes);
  kept = {block->next, kept.count - 1};
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }

// Clang before 19 declares it only with -fsized-deallocation; without, no block is kept.
void operator delete(void* block, std::size_t size) noexcept {
  if (!block || size > kLargest) return std::free(block);
  const SizeClass fitting = class_of(size);
  Kept& kept = kept_by_size[fitting.index];
  if (kept.count == fitting.most_kept) return std::free(block);
  kept = {new (block) Block{kept.first}, kept.count + 1};
}
