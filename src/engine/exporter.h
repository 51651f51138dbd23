#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/collection_state.h"
#include "query/plan.h"
#include "riffle/query.h"

namespace riffle::engine {

// Scans once for the order keys of the matches, then fetches their records as they are asked for.
// A record that has meanwhile left its place, or stopped matching, is passed over.
class Exporter {
 public:
  Exporter(std::shared_ptr<CollectionState> state, const Query& query,
           std::span<const std::string> restrictions);

  // As Export::next.
  std::vector<std::string> next();

 private:
  std::vector<std::optional<std::string>> fetch(std::span<const std::string> keys);

  std::shared_ptr<CollectionState> state_;
  std::optional<std::vector<std::string>> fields_;
  std::shared_ptr<const store::Store> store_;  // As of the scan.
  Plan plan_;
  std::vector<std::string> keys_;
  size_t exported_ = 0;
  size_t batch_size_ = 16;  // Follows the size of the records.
};

}  // namespace riffle::engine
