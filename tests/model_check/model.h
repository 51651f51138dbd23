#pragma once

#include <map>
#include <string>
#include <vector>

#include "model_check/filters.h"
#include "model_check/samples.h"

namespace riffle::test {

struct ModelSortKey {
  std::string field;
  bool descending = false;
};
using ModelSort = std::vector<ModelSortKey>;

std::string sort_text(const ModelSort& sort);

// The collection as a map, filtered and sorted afresh for every question.
struct Model {
  std::map<Meaning, ModelRecord> records;  // By the field "id".

  static bool precedes(const ModelSort& sort, const ModelRecord& left, const ModelRecord& right);

  std::vector<const ModelRecord*> select(const ModelFilter& filter, const ModelSort& sort) const;

  // Most frequent first, ties by value.
  std::vector<std::pair<Meaning, uint64_t>> facet(const ModelFilter& filter,
                                                  const std::string& field, bool exclude_own) const;
};

}  // namespace riffle::test
