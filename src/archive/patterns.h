#pragma once

// Globs for a database that holds values as bytes. LIKE is exact for literals and stars, since no
// UTF-8 sequence starts inside another. For a class, or a `?`, it takes a regular expression, and
// as no database runs one on bytes, that is written for the value's hexadecimal digits.

#include <string>

#include "query/glob.h"
#include "sql/url.h"

namespace riffle::archive {

bool has_class(const Glob& glob);

// With `!` as its escape. A class becomes any text, so it may match more than the glob.
std::string like_pattern(const Glob& glob);

// Matches the lower-case digits of exactly the values that the glob matches.
std::string hexadecimal_regex(const Glob& glob, sql::Dialect dialect);

}  // namespace riffle::archive
