#pragma once

#include <string>

#include "riffle/page.h"

namespace riffle::cli {

// A page for people to read: its items and facets as tables, where it lies, and last its total.
std::string page_text(const Page& page);

}  // namespace riffle::cli
