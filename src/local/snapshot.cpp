#include "local/snapshot.h"

#include <algorithm>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>

namespace riffle::local {
namespace {

void delete_ids(Segment& segment, std::span<const std::string_view> ids) {
  std::shared_ptr<Bitmap> live;
  for (const std::string_view id : ids) {
    const std::optional<RowNumber> row = segment.columns->find(id);
    if (!row || !segment.is_live(*row)) {
      continue;
    }
    if (!live) {
      live = std::make_shared<Bitmap>(segment.copy_live());
      segment.live = live;
    }
    live->flip(*row);
    --segment.live_rows;
  }
}

// `now` is the same segment later, or null if it is gone.
void append_deleted_ids(const Segment& then, const Segment* now,
                        std::vector<std::string_view>& ids) {
  Bitmap deleted = now != nullptr ? now->copy_live() : Bitmap::none(then.columns->rows());
  deleted.invert();
  deleted.intersect(then.copy_live());
  for (const RowNumber row : deleted.list(deleted.count())) {
    ids.push_back(then.columns->id_of(row));
  }
}

void tidy(std::vector<Segment>& segments) {
  std::erase_if(segments, [](const Segment& segment) { return segment.live_rows == 0; });
  std::ranges::sort(segments, std::greater(), &Segment::live_rows);
}

}  // namespace

LooseRow::LooseRow(const Schema& schema, std::string_view packed, std::string_view json)
    : packed_(packed), json_(json), row_(packed_), id_(row_.id()) {
  // A Row that has found its last column no longer changes when it is read.
  row_[schema.created_column()];
}

void Snapshot::apply(const Changes& changes) {
  std::vector<std::string_view> ids;
  ids.reserve(changes.size());
  for (const auto& change : changes) {
    ids.emplace_back(change.first);
  }
  std::ranges::sort(ids);
  for (Segment& segment : segments) {
    delete_ids(segment, ids);
  }
  tidy(segments);

  std::erase_if(loose, [&](const auto& row) { return std::ranges::binary_search(ids, row->id()); });
  for (const auto& change : changes) {
    if (change.second) {
      loose.push_back(change.second);
    }
  }
}

void Snapshot::add(Segment segment) {
  segments.push_back(std::move(segment));
  tidy(segments);
}

void Snapshot::replace(const Snapshot& sources, Segment merged) {
  std::vector<std::string_view> deleted;
  for (const Segment& source : sources.segments) {
    const auto now = std::ranges::find(segments, source.columns, &Segment::columns);
    append_deleted_ids(source, now != segments.end() ? &*now : nullptr, deleted);
    if (now != segments.end()) {
      segments.erase(now);
    }
  }

  boost::unordered_flat_set<const LooseRow*> gone;
  for (const auto& row : sources.loose) {
    gone.insert(row.get());
  }
  std::erase_if(loose, [&](const auto& row) { return gone.erase(row.get()) > 0; });
  for (const LooseRow* row : gone) {
    deleted.push_back(row->id());
  }

  delete_ids(merged, deleted);
  add(std::move(merged));
}

bool Snapshot::fit_within(size_t budget_bytes) {
  for (Segment& segment : segments) {
    if (memory_bytes() > budget_bytes) {
      segment.records = nullptr;
    }
  }
  return memory_bytes() <= budget_bytes;
}

size_t Snapshot::memory_bytes() const {
  size_t bytes = 0;
  for (const Segment& segment : segments) {
    bytes += segment.memory_bytes();
  }
  for (const auto& row : loose) {
    bytes += sizeof(LooseRow) + row->row().packed().size() + row->json().size();
  }
  return bytes;
}

}  // namespace riffle::local
