#include "faults/history.h"

#include <fmt/core.h>

#include <cinttypes>
#include <cstdio>

namespace riffle::faults {

std::string Item::json() const {
  return fmt::format(R"({{"id":{},"stamp":{},"team":{},"score":{},"note":"note {:0>120}"}})", id,
                     stamp, team(), score(), stamp);
}

std::optional<Item> Item::parse(const std::string& json) {
  Item item;
  std::sscanf(json.c_str(), R"({"id":%d,"stamp":%)" SCNu64, &item.id, &item.stamp);
  return item.json() == json ? std::optional(item) : std::nullopt;
}

}  // namespace riffle::faults
