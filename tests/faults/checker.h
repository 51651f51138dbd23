#pragma once

#include <string>
#include <vector>

#include "faults/history.h"

namespace riffle::faults {

// Everything in `history` that Riffle's promises rule out. It shares no code with Riffle.
//
// While a question is open, a record may be in the state of any write that had begun, was not
// refused, and had not been followed by an acknowledged write before the question began. A write
// of unknown outcome may take effect at any later time. An answer is right if some choice of those
// states gives it. A rollback excuses only the writes that Redis can have lost in it.
std::vector<std::string> violations(const History& history);

}  // namespace riffle::faults
