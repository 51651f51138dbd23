#include "local/ranking.h"
#include "local/run.h"
#include "query/order_key.h"

namespace riffle::local {
namespace {

// Codes among which every match lies. Lists are often sorted on the field whose range they show.
CodeRange possible_codes(const Filter& filter, Column column, const ColumnIndex& index) {
  for (const Filter* condition : conjuncts(filter)) {
    const auto* range = std::get_if<InRange>(&condition->node);
    if (range != nullptr && range->column == column) {
      return codes_in(index.dictionary(), *range);
    }
  }
  return {0, index.absent() + 1};
}

class SegmentRun final : public Run {
 public:
  SegmentRun(const SegmentMatches& matches, const Plan& plan)
      : matches_(matches), segment_(*matches.segment), plan_(plan) {
    sort_.reserve(plan.sort.size());
    for (const SortKey key : plan.sort) {
      sort_.push_back({&(*segment_.columns)[key.column], key.descending, key.column == kIdColumn});
    }
    const CodeRange codes = possible_codes(plan.filter, plan.sort[0].column, *sort_[0].index);
    ranking_ = rank_matches(sort_, matches.rows, codes, plan.window.limit);
  }

  size_t size() const override { return matches_.rows.size(); }

  std::vector<Entry> read(RankRange ranks) override {
    std::vector<RowNumber> rows;
    rows.reserve(ranks.size());
    ranking_->append_rows(ranks, rows);
    return entries_of(rows);
  }

  size_t count_below(std::string_view key, bool or_equal) override {
    const auto values = split_order_key(plan_.sort, key).value();
    std::vector<Bound> bounds;
    bounds.reserve(sort_.size());
    for (size_t level = 0; level < sort_.size(); ++level) {
      bounds.push_back(sort_[level].bound_of(values[level]));
    }
    return ranking_->count_below(bounds, or_equal);
  }

  std::optional<std::string> key_of(std::string_view id) const override {
    const std::optional<RowNumber> row = segment_.columns->find(id);
    if (!row || !matches_.rows.bitmap().contains(*row)) {
      return std::nullopt;
    }
    return entries_of({&*row, 1}).front().key;
  }

 private:
  // Each stage is a loop of its own, so that its cache misses overlap.
  std::vector<Entry> entries_of(std::span<const RowNumber> rows) const {
    std::vector<Entry> entries(rows.size());
    if (segment_.records) {
      for (size_t index = 0; index < rows.size(); ++index) {
        entries[index].json = (*segment_.records)[rows[index]];
        prefetch(entries[index].json);
      }
    }
    std::vector<Code> codes(rows.size());
    std::vector<std::optional<std::string_view>> values(rows.size());
    for (const SortColumn& key : sort_) {
      for (size_t index = 0; index < rows.size(); ++index) {
        codes[index] = key.code_of(rows[index]);
      }
      for (size_t index = 0; index < rows.size(); ++index) {
        values[index].reset();
        if (codes[index] != key.absent()) {
          prefetch(values[index].emplace(key.index->dictionary()[codes[index]]));
        }
      }
      for (size_t index = 0; index < rows.size(); ++index) {
        append_key_part(entries[index].key, values[index], key.descending);
      }
    }
    return entries;
  }

  const SegmentMatches& matches_;
  const Segment& segment_;
  const Plan& plan_;
  std::vector<SortColumn> sort_;
  std::unique_ptr<Ranking> ranking_;
};

}  // namespace

std::unique_ptr<Run> make_run(const SegmentMatches& matches, const Plan& plan) {
  return std::make_unique<SegmentRun>(matches, plan);
}

}  // namespace riffle::local
