#include "local/memory.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace riffle::local {
namespace {

constexpr std::align_val_t kCacheLine{64};
constexpr size_t kHugePageBytes = size_t{2} << 20;

bool is_mapped(size_t bytes, Lifetime lifetime) {
  return lifetime == Lifetime::lasting && bytes >= kHugePageBytes;
}

size_t in_whole_huge_pages(size_t bytes) {
  return (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

// Maps a huge page too much, and keeps the aligned part.
void* map_aligned(size_t bytes) {
  void* mapping = mmap(nullptr, bytes + kHugePageBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) {
    throw std::bad_alloc();
  }
  const auto address = reinterpret_cast<uintptr_t>(mapping);
  const size_t before = in_whole_huge_pages(address) - address;
  char* block = static_cast<char*>(mapping) + before;
  if (before > 0) {
    munmap(mapping, before);
  }
  munmap(block + bytes, kHugePageBytes - before);
  return block;
}

}  // namespace

void* allocate_block(size_t bytes, Lifetime lifetime) {
  if (!is_mapped(bytes, lifetime)) {
    return operator new(bytes, kCacheLine);
  }
  void* block = map_aligned(in_whole_huge_pages(bytes));

  // A last, partly used huge page would be resident in full.
  madvise(block, bytes - bytes % kHugePageBytes, MADV_HUGEPAGE);
  return block;
}

void free_block(void* block, size_t bytes, Lifetime lifetime) noexcept {
  if (is_mapped(bytes, lifetime)) {
    munmap(block, in_whole_huge_pages(bytes));
  } else {
    operator delete(block, kCacheLine);
  }
}

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace riffle::local
