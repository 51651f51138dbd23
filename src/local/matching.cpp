#include "local/matching.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "local/like.h"
#include "riffle/error.h"

namespace riffle::local {
namespace {

// Only a pattern costs less when fewer rows are in question.
bool has_pattern(const Filter& filter) {
  return std::visit(
      Overloaded{
          [](const Like&) { return true; },
          [](const OneOf&) { return false; },
          [](const InRange&) { return false; },
          [](const auto& group) { return std::ranges::any_of(group.operands, has_pattern); },
      },
      filter.node);
}

// Each result is exact for the rows in `wanted`, or for all if that is null, and may be wrong for
// the others.
class Matcher {
 public:
  Matcher(const Columns& columns, const Bitmap* wanted, Deadline deadline)
      : columns_(columns), wanted_(wanted), deadline_(deadline) {}

  Bitmap operator()(const Filter& filter) const { return std::visit(*this, filter.node); }

  Bitmap operator()(const OneOf& one_of) const {
    const ColumnIndex& column = columns_[one_of.column];
    const Dictionary& dictionary = column.dictionary();
    const std::vector<std::string_view> values(one_of.values.begin(), one_of.values.end());
    const std::vector<Code> bounds = dictionary.lower_bounds(values);
    CodeRanges codes;
    for (size_t index = 0; index < values.size(); ++index) {
      if (dictionary.holds(bounds[index], values[index])) {
        append_code(codes, bounds[index]);
      }
    }
    return column.rows_with(codes);
  }

  Bitmap operator()(const InRange& range) const {
    const ColumnIndex& column = columns_[range.column];
    const CodeRange codes = codes_in(column.dictionary(), range);
    return column.rows_with({&codes, 1});
  }

  Bitmap operator()(const Like& like) const {
    if (Deadline::clock::now() > deadline_) {
      throw Error(ErrorCode::unavailable, "the filter's patterns took longer than the timeout");
    }
    return rows_like(columns_[like.column], like.glob, wanted_);
  }

  Bitmap operator()(const Not& negation) const {
    Bitmap rows = (*this)(negation.operands.front());
    rows.invert();
    return rows;
  }

  Bitmap operator()(const AllOf& all) const {
    std::optional<Bitmap> rows;
    for (const Filter* operand : patterns_last(all.operands)) {
      if (rows) {
        rows->intersect(Matcher(columns_, &*rows, deadline_)(*operand));
        continue;
      }
      rows = (*this)(*operand);
      if (wanted_ != nullptr) {
        rows->intersect(*wanted_);
      }
    }
    return rows ? std::move(*rows) : Bitmap::all(columns_.rows());
  }

  Bitmap operator()(const AnyOf& any) const {
    std::optional<Bitmap> rows;
    for (const Filter& operand : any.operands) {
      if (rows) {
        rows->unite((*this)(operand));
      } else {
        rows = (*this)(operand);
      }
    }
    return rows ? std::move(*rows) : Bitmap::none(columns_.rows());
  }

 private:
  static std::vector<const Filter*> patterns_last(const std::vector<Filter>& operands) {
    std::vector<const Filter*> order;
    order.reserve(operands.size());
    for (const Filter& operand : operands) {
      order.push_back(&operand);
    }
    std::partition(order.begin(), order.end(),
                   [](const Filter* operand) { return !has_pattern(*operand); });
    return order;
  }

  const Columns& columns_;
  const Bitmap* wanted_;
  Deadline deadline_;
};

// A segment only ever loses rows.
std::optional<Bitmap> earlier_rows(const Matches* earlier, const Segment& segment) {
  if (earlier == nullptr) {
    return std::nullopt;
  }
  const std::vector<Segment>& segments = earlier->snapshot->segments;
  const auto same = std::ranges::find(segments, segment.columns, &Segment::columns);
  if (same == segments.end()) {
    return std::nullopt;
  }
  const auto found = std::ranges::find(earlier->segments, &*same, &SegmentMatches::segment);
  return found != earlier->segments.end() ? found->rows.bitmap()
                                          : Bitmap::none(segment.columns->rows());
}

}  // namespace

Matches find_matches(const Snapshot& snapshot, const Filter& filter, Deadline deadline,
                     const Matches* earlier) {
  Matches found;
  found.snapshot = &snapshot;
  for (const Segment& segment : snapshot.segments) {
    std::optional<Bitmap> known = earlier_rows(earlier, segment);
    Bitmap rows = known ? std::move(*known) : Matcher(*segment.columns, nullptr, deadline)(filter);
    if (segment.live) {
      rows.intersect(*segment.live);
    }
    if (RowSet set(std::move(rows)); set.size() > 0) {
      found.total += set.size();
      found.segments.push_back({&segment, std::move(set)});
    }
  }
  for (const auto& loose : snapshot.loose) {
    if (matches(filter, loose->row())) {
      found.loose.push_back(loose.get());
    }
  }
  found.total += found.loose.size();
  return found;
}

CodeRange codes_in(const Dictionary& dictionary, const InRange& range) {
  const Code begin = dictionary.lower_bound(range.low);
  return {begin, std::max(begin, dictionary.lower_bound(range.high))};
}

}  // namespace riffle::local
