#include "archive/run.h"

#include <fmt/core.h>

#include <algorithm>

#include "archive/bounds.h"
#include "archive/condition.h"
#include "archive/lookup.h"
#include "query/order_key.h"
#include "riffle/error.h"

namespace riffle::archive {
namespace {

Filter present(Column column) {
  return {InRange{column, "", std::string(kAboveAllValues)}};
}

// The rows whose part of the order key is on one side of `value`'s or, with `or_tied`, equal to it.
Filter part_beyond(const Schema& schema, SortKey by, const std::optional<std::string>& value,
                   Run::Side side, bool or_tied) {
  const bool is_after = side == Run::Side::after;
  if (!value && is_after) {
    return or_tied ? negated(present(by.column)) : Filter{AnyOf{}};
  }
  if (!value) {
    return or_tied ? Filter{} : present(by.column);
  }

  const std::string next = *value + '\0';
  Filter range{is_after != by.descending
                   ? InRange{by.column, or_tied ? *value : next, std::string(kAboveAllValues)}
                   : InRange{by.column, "", or_tied ? next : *value}};
  if (!is_after || is_always_present(schema, by.column)) {
    return range;
  }
  return {AnyOf{{std::move(range), negated(present(by.column))}}};
}

std::string sort_columns(const Sort& sort, char table) {
  std::string columns;
  for (const SortKey by : sort) {
    columns += fmt::format("{}{}.c{}", columns.empty() ? "" : ", ", table, by.column);
  }
  return columns;
}

// Of a row that starts with the sort_columns.
std::string key_of(const Sort& sort, const auto& cell) {
  std::string key;
  for (size_t part = 0; part < sort.size(); ++part) {
    append_key_part(key, cell(part), sort[part].descending);
  }
  return key;
}

}  // namespace

uint64_t Run::size() {
  if (!size_) {
    size_ =
        conjuncts(plan_.filter).empty() ? count_archived(snapshot_.tiers()) : count(plan_.filter);
  }
  return *size_;
}

bool Run::may_have(Side side, std::string_view key) const {
  return may_match(beyond(side, key));
}

uint64_t Run::count(Side side, std::string_view key) {
  const Filter wanted = beyond(side, key);
  const Filter& bound = std::get<AllOf>(wanted.node).operands.back();
  return may_match({AllOf{{plan_.filter, negated(bound)}}}) ? count(wanted) : size();
}

std::vector<Hit> Run::nearest(Side side, std::string_view key, uint64_t limit) {
  return read(beyond(side, key), side == Side::before, {0, limit});
}

std::vector<Hit> Run::at(RankRange ranks) {
  std::vector<Hit> hits = read(plan_.filter, false, ranks);
  if (hits.size() != ranks.size()) {
    refuse_lost_records(snapshot_.archive());
  }
  return hits;
}

std::vector<ValueCount> Run::count_values(const FacetPlan& facet) {
  const Filter& filter = facet.filter ? *facet.filter : plan_.filter;
  if (!may_match(filter)) {
    return {};
  }
  const Tables tables = snapshot_.archive().tables();
  const Field& field = snapshot_.schema().field(facet.column);
  const std::string value = field.is_list ? "v.value" : fmt::format("r.c{}", facet.column);
  const std::string elements =
      fmt::format(" JOIN {} v ON v.id = r.c0 AND v.born = r.born AND v.field = {}", tables.lists(),
                  facet.column);
  // PostgreSQL has no MIN of bytes.
  const std::string_view sample = field.type != Type::text ? "NULL"
                                  : tables.dialect() == sql::Dialect::mysql
                                      ? "MIN(r.c0)"
                                      : "decode(MIN(encode(r.c0, 'hex') COLLATE \"C\"), 'hex')";
  const Select select{
      fmt::format("SELECT {}, COUNT(*), {} FROM {} r{} WHERE", value, sample, tables.records(),
                  field.is_list ? elements : ""),
      condition(filter, tables).add(fmt::format(" AND {0} IS NOT NULL GROUP BY {0}", value)),
      is_string(field.type) ? 1U : 0U};

  std::vector<ValueCount> counts;
  for (Cells& cells : snapshot_.answer(select, call_)) {
    counts.push_back({std::move(*cells[0]), std::stoull(*cells[1]), cells[2].value_or("")});
  }
  return counts;
}

std::vector<std::string> Run::records(const std::vector<std::string>& ids) {
  std::vector<std::string> records;
  for (const std::optional<std::string>& stored : look_up(snapshot_, ids, &call_)) {
    if (!stored) {
      refuse_lost_records(snapshot_.archive());
    }
    records.emplace_back(store::StoredRecord::decode(*stored).json);
  }
  return records;
}

std::vector<std::string> Run::all_keys() {
  std::vector<std::string> keys;
  if (!may_match(plan_.filter)) {
    return keys;
  }
  const Tables tables = snapshot_.archive().tables();
  const std::string columns = sort_columns(plan_.sort, 'r');
  snapshot_.stream(
      {fmt::format("SELECT {} FROM {} r WHERE", columns, tables.records()),
       condition(plan_.filter, tables)},
      [&](const sql::Rows& row) {
        keys.push_back(key_of(plan_.sort, [&](size_t part) { return row.cell(part); }));
      });
  if (conjuncts(plan_.filter).empty() && keys.size() != size()) {
    refuse_lost_records(snapshot_.archive());
  }
  return keys;
}

bool Run::may_match(const Filter& filter) const {
  return archive::may_match(filter, snapshot_.schema(), snapshot_.tiers());
}

// The plan's filter and a bound. Each part is at least tied, and either past or left to the parts
// after it, so the first is a plain range for an index.
Filter Run::beyond(Side side, std::string_view key) const {
  const Sort& sort = plan_.sort;
  const std::vector<std::optional<std::string>> values = split_order_key(sort, key).value();
  const auto part = [&](size_t index, bool or_tied) {
    return part_beyond(snapshot_.schema(), sort[index], values[index], side, or_tied);
  };
  Filter bound = part(sort.size() - 1, false);
  for (size_t index = sort.size() - 1; index-- > 0;) {
    bound = {AllOf{{part(index, true), {AnyOf{{part(index, false), std::move(bound)}}}}}};
  }
  return {AllOf{{plan_.filter, std::move(bound)}}};
}

uint64_t Run::count(const Filter& filter) {
  if (!may_match(filter)) {
    return 0;
  }
  const Tables tables = snapshot_.archive().tables();
  const Select select{fmt::format("SELECT COUNT(*) FROM {} r WHERE", tables.records()),
                      condition(filter, tables)};
  return std::stoull(snapshot_.answer(select, call_).at(0).at(0).value());
}

// The inner query finds the rows, so that those it skips or sorts are never read whole.
std::vector<Hit> Run::read(const Filter& filter, bool backwards, RankRange ranks) {
  if (ranks.size() == 0 || !may_match(filter)) {
    return {};
  }
  const Tables tables = snapshot_.archive().tables();
  const Sort& sort = plan_.sort;
  Select select{
      fmt::format("SELECT {0}, s.record FROM {1} s JOIN (SELECT c0, born FROM {1} r WHERE",
                  sort_columns(sort, 's'), tables.records()),
      condition(filter, tables)};
  for (size_t part = 0; part < sort.size(); ++part) {
    select.rest.add(part == 0 ? " ORDER BY " : ", ").add(tables.ordering(sort[part], backwards));
    if (is_string(snapshot_.schema().field(sort[part].column).type)) {
      select.compared_columns = part + 1;
    }
  }
  select.rest.add(" LIMIT ").bind_number(ranks.size()).add(" OFFSET ").bind_number(ranks.begin);
  select.rest.add(") page ON s.c0 = page.c0 AND s.born = page.born");

  std::vector<Hit> hits;
  for (Cells& cells : snapshot_.answer(select, call_)) {
    hits.push_back({key_of(
                        sort, [&](size_t part) -> const auto& { return cells[part]; }),
                    std::move(*cells.back())});
  }
  std::ranges::sort(hits, {}, &Hit::key);
  return hits;
}

}  // namespace riffle::archive
