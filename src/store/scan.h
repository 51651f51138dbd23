#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "model/row.h"
#include "redis/call.h"
#include "store/log.h"
#include "store/prefilter.h"
#include "store/store.h"

namespace riffle::store {

// Reads every row of a collection, all shards at once, while it is being written to.
//
// The guarantee: once step() returns false, the collection as of positions() is the visited rows
// whose id is not in changed(), each visited once, plus the records in changed(). It holds because
// a row only moves or changes by a logged write, and the log is drained after every step.
class Scan {
 public:
  // An id to its latest encoded StoredRecord, or to nothing if it was deleted.
  using Changed = boost::unordered_flat_map<std::string, std::optional<std::string>>;

  // The row's bytes live until the next step.
  using RowVisitor = std::function<void(size_t shard, const Row& row)>;

  // Rows that fail `prefilter` may be left out. Changed records never are.
  explicit Scan(const Store& store, Prefilter prefilter = {});

  // Visits some more rows, and returns whether any remain. Throws LogGap: start a new scan.
  bool step(redis::Call& call, const RowVisitor& visit);

  const Positions& positions() const { return positions_; }
  const Changed& changed() const { return changed_; }

 private:
  struct Progress {
    int64_t next_chunk = 0;
    std::optional<int64_t> last_chunk;  // Later ones hold only rows that the log gives.

    bool done() const { return last_chunk && next_chunk > *last_chunk; }
  };

  // Each reads the next chunks into pieces_, and returns the heads at that moment.
  Positions read_by_script(const Prefilter& prefilter, redis::Call& call);
  std::optional<Positions> read_at_once(redis::Call& call);

  void learn_from_sample();

  const Store& store_;
  Prefilter prefilter_;
  std::vector<std::string> keys_;   // By shard.
  std::vector<Progress> progress_;  // By shard.
  size_t chunks_per_shard_;
  Positions positions_;
  Changed changed_;
  redis::Replies replies_;                                   // Of the last step.
  std::vector<std::pair<size_t, std::string_view>> pieces_;  // In those: a shard, and rows.
};

// Adds the changes between two positions to `changed`. Can throw LogGap.
void read_changes(const Store& store, const Positions& from, const Positions& to, redis::Call& call,
                  Scan::Changed& changed);

}  // namespace riffle::store
