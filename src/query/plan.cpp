#include "query/plan.h"

#include <algorithm>

namespace riffle {

RankRange Window::ranks(uint64_t total, uint64_t pivot_rank) const {
  if (kind == Kind::before) {
    return {pivot_rank - std::min(pivot_rank, limit), pivot_rank};
  }
  uint64_t begin = kind == Kind::offset ? std::min(offset, total) : pivot_rank;
  if (kind == Kind::around && limit > 0) {
    begin -= begin % limit;
  }
  return {begin, std::min(begin + limit, total)};
}

}  // namespace riffle
