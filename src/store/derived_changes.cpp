#include "store/derived_changes.h"

#include <algorithm>
#include <iterator>

#include "model/row.h"
#include "query/order_key.h"

namespace riffle::store {
namespace {

std::vector<std::string> members_of(const View& view,
                                    const std::optional<DerivedChanges::Placed>& placed) {
  return placed ? view_members(view, Row(placed->row)) : std::vector<std::string>();
}

}  // namespace

DerivedChanges::DerivedChanges(const Generation& generation, bool is_next)
    : generation_(generation), is_next_(is_next), views_(generation.schema->views().size()) {}

void DerivedChanges::replace(std::string_view id, const std::optional<Placed>& before,
                             const std::optional<Placed>& after) {
  if (before == after && !is_next_) {
    return;
  }
  if (before) {
    std::string& start =
        chunks_[before->chunk].cut.emplace_back(std::string{kRowStart, kValueStart});
    (start += id) += kColumnEnd;
  }
  if (after) {
    chunks_[after->chunk].appended += after->row;
    ++appended_rows_;
  }
  for (size_t i = 0; i < views_.size(); ++i) {
    std::vector<std::string> removed = members_of(generation_.schema->views()[i], before);
    std::vector<std::string> added = members_of(generation_.schema->views()[i], after);
    if (removed != added) {
      std::ranges::move(removed, std::back_inserter(views_[i].removed));
    } else if (!is_next_) {
      continue;
    }
    std::ranges::move(added, std::back_inserter(views_[i].added));
  }
}

size_t DerivedChanges::operations() const {
  constexpr size_t kMembersPerChunk = 8;
  size_t operations = chunks_.size() * kMembersPerChunk;
  for (const ViewEdit& edit : views_) {
    operations += edit.removed.size() + edit.added.size();
  }
  return operations;
}

void DerivedChanges::append_arguments(redis::Pipeline& pipeline) const {
  pipeline.arg(is_next_ ? 1 : 0).arg(appended_rows_).arg(chunks_.size()).arg(views_.size());
  for (const auto& [number, edit] : chunks_) {
    pipeline.arg(number).arg(edit.appended).arg(edit.cut.size());
    for (const std::string& start : edit.cut) {
      pipeline.arg(start);
    }
  }
  for (const ViewEdit& edit : views_) {
    pipeline.arg(edit.removed.size());
    for (const std::string& member : edit.removed) {
      pipeline.arg(member);
    }
    pipeline.arg(2 * edit.added.size());
    for (const std::string& member : edit.added) {
      pipeline.arg("0").arg(member);
    }
  }
}

}  // namespace riffle::store
