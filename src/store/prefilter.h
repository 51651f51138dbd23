#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace riffle::store {

// A test that Redis applies to packed rows, to send fewer. A row passes if, for every group, it
// contains one of the group's byte strings.
using Prefilter = std::vector<std::vector<std::string>>;

// A prefilter that passes whatever `prefilter` does, and is quick on rows like those laid end to
// end in `sample`. It is empty if sending all rows is quicker.
Prefilter fitted_to(const Prefilter& prefilter, std::string_view sample);

}  // namespace riffle::store
