#include "model_check/model.h"

#include <algorithm>
#include <set>

namespace riffle::test {
namespace {

bool matches_without(const ModelFilter& filter, const std::string& field,
                     const ModelRecord& record) {
  if (filter.conjuncts.empty()) {
    return filter.fields == std::set{field} || filter.matches(record);
  }
  return std::all_of(filter.conjuncts.begin(), filter.conjuncts.end(),
                     [&](const ModelFilter& part) { return matches_without(part, field, record); });
}

}  // namespace

std::string sort_text(const ModelSort& sort) {
  std::string text;
  for (const ModelSortKey& key : sort) {
    text.append(text.empty() ? "" : ",").append(key.descending ? "-" : "").append(key.field);
  }
  return text;
}

bool Model::precedes(const ModelSort& sort, const ModelRecord& left, const ModelRecord& right) {
  for (const ModelSortKey& key : sort) {
    const std::vector<Meaning>& one = left.meanings.at(key.field);
    const std::vector<Meaning>& other = right.meanings.at(key.field);
    if (one == other && key.field == "id") {
      return false;  // Two versions of one record.
    }
    if (one == other) {
      continue;
    }
    if (one.empty() || other.empty()) {
      return other.empty();
    }
    return key.descending ? other < one : one < other;
  }
  const std::vector<Meaning>& one = left.meanings.at("id");
  const std::vector<Meaning>& other = right.meanings.at("id");
  return !sort.empty() && sort.back().descending ? other < one : one < other;
}

std::vector<const ModelRecord*> Model::select(const ModelFilter& filter,
                                              const ModelSort& sort) const {
  std::vector<const ModelRecord*> matches;
  for (const auto& [id, record] : records) {
    if (filter.matches(record)) {
      matches.push_back(&record);
    }
  }
  std::sort(matches.begin(), matches.end(), [&](const ModelRecord* left, const ModelRecord* right) {
    return precedes(sort, *left, *right);
  });
  return matches;
}

std::vector<std::pair<Meaning, uint64_t>> Model::facet(const ModelFilter& filter,
                                                       const std::string& field,
                                                       bool exclude_own) const {
  std::map<Meaning, uint64_t> counts;
  for (const auto& [id, record] : records) {
    if (!(exclude_own ? matches_without(filter, field, record) : filter.matches(record))) {
      continue;
    }
    const std::vector<Meaning>& values = record.meanings.at(field);
    for (const Meaning& value : std::set(values.begin(), values.end())) {
      ++counts[value];
    }
  }
  std::vector<std::pair<Meaning, uint64_t>> sorted(counts.begin(), counts.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const auto& left, const auto& right) { return left.second > right.second; });
  return sorted;
}

}  // namespace riffle::test
