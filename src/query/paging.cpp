#include "query/paging.h"

namespace riffle {

Page make_page(const Window& window, uint64_t total, RankRange ranks, std::vector<Hit> hits,
               const Cursors& cursors) {
  Page page;
  page.total = total;
  page.has_prev = ranks.begin > 0;
  page.has_next = ranks.end < total;
  if (window.limit > 0) {
    page.pages = (total + window.limit - 1) / window.limit;
    if (window.kind == Window::Kind::offset) {
      page.page = window.offset / window.limit + 1;
    }
    if (window.kind == Window::Kind::around) {
      page.page = ranks.begin / window.limit + 1;
    }
  }
  if (!hits.empty()) {
    page.start_cursor = cursors.encode(hits.front().key);
    page.end_cursor = cursors.encode(hits.back().key);
  }
  page.items.reserve(hits.size());
  for (Hit& hit : hits) {
    page.items.push_back(std::move(hit.json));
  }
  return page;
}

}  // namespace riffle
