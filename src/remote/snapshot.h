#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/plan.h"
#include "redis/call.h"
#include "store/store.h"

namespace riffle::remote {

inline constexpr std::string_view kFromView = "view";
inline constexpr std::string_view kFromResultSet = "result set";
inline constexpr std::string_view kFromScan = "scan";
inline constexpr std::string_view kFromPageCache = "page cache";

// An answer, and the state of the collection that it describes.
struct Snapshot {
  Answer answer;
  store::Positions positions;
  redis::Clock::time_point current_at;  // It reflects every write acknowledged before this.
};

// A record that a row or a member stands for. Throws `data_loss` if there is none.
std::string_view required(const std::optional<std::string>& record, const store::Store& store);

// The records that these order keys stood for at `positions`. Can throw LogGap.
std::vector<Hit> fetch_hits(const store::Store& store, const Sort& sort,
                            std::span<const std::string_view> keys,
                            const store::Positions& positions, redis::Call& call);

}  // namespace riffle::remote
