#pragma once

#include "command.h"
#include "io/record_source.h"
#include "riffle/collection.h"

namespace riffle::cli {

// What `import` does with --replace and with --check, once it has its source and its collection.
ExitStatus run_replace(io::RecordSource& source, const Collection& collection,
                       const io::Reporter& reporter);
ExitStatus run_check(io::RecordSource& source, const Collection& collection,
                     const io::Reporter& reporter);

}  // namespace riffle::cli
