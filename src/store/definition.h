#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "model/schema.h"

namespace riffle::store {

// The version of everything that Riffle keeps in Redis. A newer one is refused.
inline constexpr uint64_t kFormatVersion = 1;

// Throws `unsupported_format`, naming `what`, if `format` is newer.
void require_known_format(uint64_t format, std::string_view what);

// A schema, and the number in the names of the rows, views and result sets that follow it.
struct Generation {
  uint64_t number = 0;  // The revision that proposed it.
  std::shared_ptr<const Schema> schema;
};

// A collection's entry in the catalog.
struct Definition {
  std::string name;
  std::string epoch;      // Random, so that a recreated name never meets old keys.
  uint64_t revision = 0;  // Rises with every change to the entry.
  Generation current;
  std::optional<Generation> next;     // Being built by an alter. Writers keep it too.
  std::optional<Generation> retired;  // Unused, but its keys may not all be deleted yet.
  bool dropping = false;

  std::string to_json() const;
  static Definition parse(std::string_view name, std::string_view json);
};

}  // namespace riffle::store
