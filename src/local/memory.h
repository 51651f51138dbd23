#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::local {

enum class Lifetime {
  brief,    // From the heap, where the next query finds the memory still warm.
  lasting,  // If large, mapped on huge pages, and given back to the system when freed.
};

// Blocks are aligned to a cache line.
void* allocate_block(size_t bytes, Lifetime lifetime);
void free_block(void* block, size_t bytes, Lifetime lifetime) noexcept;

// Gives the heap's free memory back to the system.
void release_free_memory();

// Starts to bring the first few cache lines of `bytes` in.
inline void prefetch(std::string_view bytes) {
  const size_t size = std::min<size_t>(bytes.size(), 256);
  for (size_t offset = 0; offset < size; offset += 64) {
    __builtin_prefetch(bytes.data() + offset);
  }
  __builtin_prefetch(bytes.data() + size);
}

template <typename T, Lifetime kLifetime>
struct Allocator {
  using value_type = T;
  template <typename Other>
  struct rebind {
    using other = Allocator<Other, kLifetime>;
  };

  T* allocate(size_t count) {
    return static_cast<T*>(allocate_block(count * sizeof(T), kLifetime));
  }
  void deallocate(T* block, size_t count) noexcept {
    free_block(block, count * sizeof(T), kLifetime);
  }

  // A brief vector leaves new numbers unset, for a loop that is about to set them all.
  void construct(T* /*item*/) requires(kLifetime == Lifetime::brief) {}

  bool operator==(const Allocator&) const = default;
};

// For what grows with the collection.
template <typename T>
using Array = std::vector<T, Allocator<T, Lifetime::lasting>>;
using Bytes = std::basic_string<char, std::char_traits<char>, Allocator<char, Lifetime::lasting>>;

}  // namespace riffle::local
