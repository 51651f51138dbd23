#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "redis/pipeline.h"
#include "store/definition.h"

namespace riffle::store {

// Changes to one generation's rows and views in one shard.
class DerivedChanges {
 public:
  // A packed row and its chunk.
  struct Placed {
    std::string_view row;
    uint64_t chunk = 0;

    bool operator==(const Placed&) const = default;
  };

  // In a generation that `is_next`, a record's old row may not be there yet.
  DerivedChanges(const Generation& generation, bool is_next);

  void replace(std::string_view id, const std::optional<Placed>& before,
               const std::optional<Placed>& after);

  // The time that Redis will need, counted in changes of one view member.
  size_t operations() const;

  const Generation& generation() const { return generation_; }
  void append_arguments(redis::Pipeline& pipeline) const;

 private:
  struct ChunkEdit {
    std::vector<std::string> cut;  // How each row starts.
    std::string appended;
  };
  struct ViewEdit {
    std::vector<std::string> removed;
    std::vector<std::string> added;
  };

  const Generation& generation_;
  bool is_next_;
  size_t appended_rows_ = 0;
  std::map<uint64_t, ChunkEdit> chunks_;
  std::vector<ViewEdit> views_;
};

}  // namespace riffle::store
