#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/plan.h"
#include "redis/call.h"
#include "remote/lease.h"
#include "remote/matches.h"
#include "remote/slice.h"
#include "store/store.h"

namespace riffle::remote {

// The order keys of one filter and sort, kept in a sorted set in each shard.
//
// A set's first member is its sentinel. It names the log position that the set reflects, or else a
// step of an edit in progress. Every edit is conditional on the sentinel and replaces it, so a set
// whose sentinel names a position is exactly the matches at that position, whoever else builds,
// edits or deletes it meanwhile. Edits can throw CacheRefused.
class ResultSet {
 public:
  // An edit of up to this many members of each shard is atomic, and takes one round trip.
  static constexpr size_t kMembersPerStep = 500;

  // The same for plans that differ only in paging.
  static std::string name_for(const Plan& plan, const store::Store& store);

  // Nothing unless `first_member` is the sentinel of a finished set.
  static std::optional<store::Position> position_in(std::string_view first_member);

  ResultSet(const store::Store& store, std::string name) : store_(store), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  std::string key(size_t shard) const { return store_.keys().key(shard, "set:" + name_); }
  std::string lock_key() const { return store_.keys().key(0, "lock:" + name_); }
  Slice slice() const;

  // Replaces whatever is there.
  void build(const Matches& found, Lease& lease, redis::Call& call) const;

  // Applies the log between two positions to the shards that are still at the first, and returns
  // whether that changes the number of matches. Can throw LogGap.
  bool catch_up(const Plan& plan, const store::Positions& from, const store::Positions& to,
                Lease& lease, redis::Call& call) const;

 private:
  struct Edit;
  void apply(std::vector<Edit> edits, Lease& lease, redis::Call& call) const;
  void add_step(redis::Pipeline& pipeline, Edit& edit) const;

  const store::Store& store_;
  std::string name_;
};

}  // namespace riffle::remote
