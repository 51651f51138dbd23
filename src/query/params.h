#pragma once

#include "model/members.h"
#include "riffle/query.h"

namespace riffle {

// The "params" member of a request.
Params read_params(const Members& request);

}  // namespace riffle
