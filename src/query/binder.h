#pragma once

#include <string_view>

#include "model/schema.h"
#include "query/filter.h"
#include "query/plan.h"
#include "riffle/query.h"

namespace riffle {

// Checks `query` against the schema and the limits. `scope` names the collection to its cursors.
// `restriction` is ANDed with every filter of the plan, whatever a facet excludes.
Plan bind_query(const Query& query, const Schema& schema, std::string_view scope,
                const Filter& restriction = {});

// Checks the query's paging members. For a cursor or `around`, the pivot is left as the user's
// text.
Window bind_window(const Query& query);

// The id as a value. Throws `invalid_request` if it is not of the id field's type.
std::string bind_id(const Id& id, const Schema& schema);
std::string bind_source_version(std::string_view text, const Schema& schema);

}  // namespace riffle
