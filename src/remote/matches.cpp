#include "remote/matches.h"

#include <algorithm>

#include "model/row_packer.h"
#include "query/facet_order.h"
#include "query/order_key.h"

namespace riffle::remote {

MatchCollector::MatchCollector(const Plan& plan, const store::Store& store)
    : plan_(plan),
      store_(store),
      bytes_(std::make_unique<std::pmr::monotonic_buffer_resource>()),
      facets_(plan.facets.size()) {}

void MatchCollector::add(size_t shard, const Row& row) {
  const bool is_match = matches(plan_.filter, row);
  bool is_counted = false;
  for (size_t index = 0; index < facets_.size(); ++index) {
    const FacetPlan& facet = plan_.facets[index];
    if (!(facet.filter ? matches(*facet.filter, row) : is_match)) {
      continue;
    }
    for (const std::string_view value : row[facet.column]) {
      auto found = facets_[index].find(value);
      if (found == facets_[index].end()) {
        found = facets_[index].try_emplace(keep(value)).first;
      }
      found->second.push_back(rows_.size());
      is_counted = true;
    }
  }
  if (is_match || is_counted) {
    key_.clear();
    append_order_key(key_, plan_.sort, row);
    rows_.push_back({keep(key_), static_cast<uint32_t>(shard)});
    roles_.push_back(is_match ? Role::match : Role::facets_only);
  }
}

Matches MatchCollector::finish(const store::Scan::Changed& changed, store::Positions positions) {
  for (size_t row = 0; row < rows_.size() && !changed.empty(); ++row) {
    if (changed.contains(id_in_order_key(plan_.sort, rows_[row].key))) {
      roles_[row] = Role::superseded;
    }
  }
  RowPacker packer(store_.schema());
  for (const auto& [id, stored] : changed) {
    if (stored) {
      const auto record = store::StoredRecord::decode(*stored);
      add(store_.shard_of(id), Row(packer.pack(record.json, record.created)));
    }
  }

  Matches found;
  for (size_t index = 0; index < facets_.size(); ++index) {
    found.facets.push_back(most_frequent(facets_[index], plan_.facets[index].limit));
  }
  size_t kept = 0;
  for (size_t row = 0; row < rows_.size(); ++row) {
    if (roles_[row] == Role::match) {
      rows_[kept++] = rows_[row];
    }
  }
  rows_.resize(kept);
  found.entries = std::move(rows_);
  found.positions = std::move(positions);
  found.bytes = std::move(bytes_);
  return found;
}

std::string_view MatchCollector::keep(std::string_view bytes) {
  auto* copy = static_cast<char*>(bytes_->allocate(std::max<size_t>(bytes.size(), 1), 1));
  std::ranges::copy(bytes, copy);
  return {copy, bytes.size()};
}

std::vector<FacetCount> MatchCollector::most_frequent(const RowsByValue& rows_by_value,
                                                      uint64_t limit) const {
  std::vector<FacetCount> counts;
  for (const auto& [value, rows] : rows_by_value) {
    FacetCount counted{value, 0, {}};
    for (const size_t row : rows) {
      if (roles_[row] != Role::superseded) {
        ++counted.count;
        counted.sample_key = rows_[row].key;
      }
    }
    if (counted.count > 0) {
      counts.push_back(counted);
    }
  }
  keep_most_frequent(counts, limit);
  return counts;
}

}  // namespace riffle::remote
