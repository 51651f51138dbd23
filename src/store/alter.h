#pragma once

#include <string_view>

#include "model/schema.h"
#include "store/catalog.h"

namespace riffle::store {

// Gives the collection `schema`, online. Called again after a crash, it carries on; called with
// another schema, it replaces the unfinished alter, whose caller gets `conflict`.
void alter(Catalog& catalog, std::string_view name, Schema schema);

// Builds a new generation of the same schema from the records alone.
void repair(Catalog& catalog, std::string_view name);

}  // namespace riffle::store
