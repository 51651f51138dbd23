#pragma once

#include <functional>
#include <string_view>

#include "model/schema.h"
#include "store/catalog.h"

namespace riffle::store {

// Builds what the next generation needs outside Redis, once writers keep that generation. If it
// throws `invalid_schema`, the alter is abandoned.
using BuildElsewhere = std::function<void(const Store& store)>;

// Gives the collection `schema`, online. Called again after a crash, it carries on; called with
// another schema, it replaces the unfinished alter, whose caller gets `conflict`.
void alter(Catalog& catalog, std::string_view name, Schema schema, const BuildElsewhere& build);

// Builds a new generation of the same schema from the records alone.
void repair(Catalog& catalog, std::string_view name, const BuildElsewhere& build);

}  // namespace riffle::store
