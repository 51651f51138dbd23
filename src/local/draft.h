#pragma once

#include <string>
#include <vector>

#include "local/matching.h"
#include "model/schema.h"
#include "query/plan.h"

namespace riffle::local {

// An answer, but for the records that are left in Redis. Moving it keeps the pointers valid.
struct Draft {
  Answer answer;
  std::vector<std::string> missing_ids;
  std::vector<std::string*> missing_json;  // Where in the answer each of those belongs.
};

// `matches` are those of the plan's filter.
Draft draft_answer(const Matches& matches, const Schema& schema, const Plan& plan,
                   Deadline deadline);

}  // namespace riffle::local
