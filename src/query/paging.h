#pragma once

#include <cstdint>
#include <vector>

#include "query/cursor.h"
#include "query/plan.h"
#include "riffle/page.h"

namespace riffle {

// The items, numbers and cursors of the page that holds `hits`, at `ranks` among `total`.
Page make_page(const Window& window, uint64_t total, RankRange ranks, std::vector<Hit> hits,
               const Cursors& cursors);

}  // namespace riffle
