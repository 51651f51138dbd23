#pragma once

#include <string_view>

#include "model/schema.h"
#include "query/filter.h"
#include "riffle/query.h"

namespace riffle {

enum class OptionalParams { allowed, refused };

// Parses a filter and binds it to the schema and the params. The result is not yet canonical.
// Throws `invalid_filter` or `limit_exceeded`, with the position.
Filter parse_filter(std::string_view text, const Params& params, const Schema& schema,
                    OptionalParams optional_params = OptionalParams::allowed);

}  // namespace riffle
