#pragma once

#include <optional>
#include <vector>

#include "model/row_packer.h"
#include "query/filter.h"
#include "redis/call.h"
#include "remote/views.h"
#include "store/scan.h"

namespace riffle::remote {

// The narrowest view for `filter`, if fetching its records would be quicker than scanning all rows.
std::optional<NarrowingView> view_worth_walking(const Filter& filter, const store::Store& store,
                                                redis::Call& call);

// A store::Scan of only the records in a slice of a view, with the same calls and guarantee. It
// holds because a member only comes or goes by a logged write, and the log is drained at each step.
class ViewWalk {
 public:
  ViewWalk(const store::Store& store, NarrowingView view);

  bool step(redis::Call& call, const store::Scan::RowVisitor& visit);

  const store::Positions& positions() const { return positions_; }
  const store::Scan::Changed& changed() const { return changed_; }

 private:
  // Moves positions() up to the present, and returns the ids of the next members.
  std::vector<std::string> next_ids(redis::Call& call);

  const store::Store& store_;
  NarrowingView view_;
  std::vector<MemberRange> unread_;  // By shard.
  std::vector<std::string> ids_;     // Read from the view, but not yet fetched.
  RowPacker packer_;
  store::Positions positions_;
  store::Scan::Changed changed_;
};

}  // namespace riffle::remote
