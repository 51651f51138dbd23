#include "local/facets.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "local/code_counts.h"
#include "query/facet_order.h"

namespace riffle::local {
namespace {

// A value's count so far, and where a row that has the value can be found.
struct Tally {
  std::string_view value;
  uint64_t count = 0;
  const SegmentMatches* segment = nullptr;
  Code code = 0;
  const LooseRow* loose = nullptr;
};

using Tallies = std::vector<Tally>;

Tally to_tally(const SegmentMatches& matches, Column column, CodeCount counted) {
  const Dictionary& dictionary = (*matches.segment->columns)[column].dictionary();
  return {dictionary[counted.code], counted.count, &matches, counted.code};
}

std::vector<CodeCount> count_segment(const SegmentMatches& matches, Column column) {
  return count_codes((*matches.segment->columns)[column], matches.rows);
}

// The loose rows and all segments but the first, in the order of the values.
Tallies tally_minor_parts(const Matches& matches, Column column) {
  Tallies tallies;
  for (const LooseRow* loose : matches.loose) {
    for (const std::string_view value : loose->row()[column]) {
      tallies.push_back({value, 1, nullptr, 0, loose});
    }
  }
  std::ranges::sort(tallies, {}, &Tally::value);
  for (size_t index = matches.segments.size(); index > 1; --index) {
    const SegmentMatches& segment = matches.segments[index - 1];
    const auto sorted = std::ssize(tallies);
    for (const CodeCount counted : count_segment(segment, column)) {
      tallies.push_back(to_tally(segment, column, counted));
    }
    std::ranges::inplace_merge(tallies, tallies.begin() + sorted, {}, &Tally::value);
  }
  Tallies summed;
  for (const Tally& tally : tallies) {
    if (!summed.empty() && summed.back().value == tally.value) {
      summed.back().count += tally.count;
    } else {
      summed.push_back(tally);
    }
  }
  return summed;
}

// Moves the counts of the values that are in `counts` over to `tallies`.
void absorb_shared_values(Tallies& tallies, const Dictionary& dictionary,
                          std::vector<CodeCount>& counts) {
  std::vector<std::string_view> values(tallies.size());
  std::ranges::transform(tallies, values.begin(), &Tally::value);
  const std::vector<Code> bounds = dictionary.lower_bounds(values);
  auto counted = counts.begin();
  for (size_t index = 0; index < tallies.size(); ++index) {
    Tally& tally = tallies[index];
    const Code code = bounds[index];
    while (counted != counts.end() && counted->code < code) {
      ++counted;
    }
    if (counted != counts.end() && counted->code == code && dictionary[code] == tally.value) {
      tally.count += std::exchange(counted->count, 0);
    }
  }
}

// In any order. Codes arrive in order, so a later one must beat the least so far outright.
std::vector<CodeCount> most_frequent(std::span<const CodeCount> counts, size_t limit) {
  const auto precedes = [](CodeCount left, CodeCount right) {
    return left.count != right.count ? left.count > right.count : left.code < right.code;
  };
  std::vector<CodeCount> best;
  uint32_t least = 0;
  for (const CodeCount counted : counts) {
    if (counted.count <= least) {
      continue;
    }
    best.push_back(counted);
    if (best.size() > 2 * limit) {
      std::ranges::nth_element(best, best.begin() + static_cast<ptrdiff_t>(limit), precedes);
      least = best[limit].count;
      best.resize(limit);
    }
  }
  return best;
}

void add_sample(FacetEntry& entry, const Tally& tally, Column column) {
  if (tally.loose != nullptr) {
    entry.sample_id = tally.loose->id();
    entry.sample_json = tally.loose->json();
    return;
  }
  const Segment& segment = *tally.segment->segment;
  const RowNumber row =
      find_row_with((*segment.columns)[column], tally.code, tally.segment->rows.bitmap());
  entry.sample_id = segment.columns->id_of(row);
  if (segment.records) {
    entry.sample_json = (*segment.records)[row];
  }
}

}  // namespace

// The first segment is far the largest, so only those of its values that can win are looked at.
std::vector<FacetEntry> count_facet(const Matches& matches, Column column, size_t limit,
                                    bool with_samples) {
  Tallies tallies = tally_minor_parts(matches, column);
  if (!matches.segments.empty()) {
    const SegmentMatches& major = matches.segments.front();
    std::vector<CodeCount> counts = count_segment(major, column);
    absorb_shared_values(tallies, (*major.segment->columns)[column].dictionary(), counts);
    for (const CodeCount counted : most_frequent(counts, limit)) {
      tallies.push_back(to_tally(major, column, counted));
    }
  }

  keep_most_frequent(tallies, limit);
  std::vector<FacetEntry> entries(tallies.size());
  for (size_t index = 0; index < entries.size(); ++index) {
    entries[index] = {tallies[index].value, tallies[index].count};
    if (with_samples) {
      add_sample(entries[index], tallies[index], column);
    }
  }
  return entries;
}

}  // namespace riffle::local
