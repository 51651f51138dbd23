#pragma once

#include <vector>

#include "local/value_scan.h"
#include "query/glob.h"

namespace riffle::local {

// A glob as steps for scan_values.
struct GlobScan {
  std::vector<ScanStep> steps;
  bool is_exact = true;  // Otherwise the steps let too much through, but never too little.
};

GlobScan compile_scan(const Glob& glob);

}  // namespace riffle::local
