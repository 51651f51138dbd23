#pragma once

// A query as URL parameters.

#include <string>
#include <string_view>

#include "http/url.h"
#include "riffle/page.h"
#include "riffle/query.h"

namespace riffle::http {

// The names are those of the JSON form. `param.x` is a string, or a list if it is repeated or is
// written `param.x[]`. `fields` and `facets` are names between commas, or a JSON array.
Query query_from_url(UrlParameters parameters);

// The value of an RFC 8288 Link header that names the pages around `page`. It goes by number if
// the request did, and otherwise by cursor.
std::string page_links(std::string_view path, UrlParameters parameters, const Page& page);

}  // namespace riffle::http
