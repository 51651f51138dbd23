#pragma once

// New records made from old ones. Values that an edit does not touch keep their bytes.

#include <span>
#include <string>
#include <string_view>

#include "model/json.h"
#include "model/schema.h"

namespace riffle {

// RFC 7386.
std::string merge_patched(const Json& record, const Json& patch);

// `record` with the JSON `value` under the dotted name `path`. A new member comes first in its
// object, inside new objects for the parts of the path that are missing.
std::string with_member(const Json& record, std::string_view path, std::string_view value);

// The value that with_member would replace, or null if it is absent.
const Json* find_member(const Json& record, std::string_view path);

// Adds each number in the object `amounts` to the member of that name. Throws `invalid_record` if
// that is no number, or on overflow.
std::string incremented(std::string_view record, const Json& amounts, const Schema& schema);

// Leaves in each record only the members that `paths` name. A dotted path keeps its nesting.
void project_all(std::span<std::string> records, std::span<const std::string> paths);

}  // namespace riffle
