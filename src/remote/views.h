#pragma once

#include <optional>
#include <vector>

#include "query/plan.h"
#include "remote/slice.h"
#include "store/store.h"

namespace riffle::remote {

// A slice of a view that holds exactly the plan's matches, in its order.
std::optional<Slice> answering_view(const Plan& plan, const store::Store& store);

// Slices that hold every match and perhaps more, each as one range in its view's order.
struct NarrowingView {
  const View* view = nullptr;
  Slice slice;
};
std::vector<NarrowingView> narrowing_views(const Filter& filter, const store::Store& store);

}  // namespace riffle::remote
