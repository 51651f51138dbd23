#include <algorithm>

#include "local/run.h"
#include "query/order_key.h"

namespace riffle::local {
namespace {

class LooseRun final : public Run {
 public:
  LooseRun(std::span<const LooseRow* const> matches, const Sort& sort)
      : matches_(matches), sort_(sort) {
    entries_.reserve(matches.size());
    for (const LooseRow* match : matches) {
      entries_.push_back({order_key(sort, match->row()), match->json()});
    }
    std::ranges::sort(entries_, {}, &Entry::key);
  }

  size_t size() const override { return entries_.size(); }

  std::vector<Entry> read(RankRange ranks) override {
    return {entries_.data() + ranks.begin, entries_.data() + ranks.end};
  }

  size_t count_below(std::string_view key, bool or_equal) override {
    const auto is_below = [&](const Entry& entry) {
      return or_equal ? entry.key <= key : entry.key < key;
    };
    return std::ranges::partition_point(entries_, is_below) - entries_.begin();
  }

  std::optional<std::string> key_of(std::string_view id) const override {
    const auto match = std::ranges::find(matches_, id, &LooseRow::id);
    return match == matches_.end() ? std::nullopt
                                   : std::optional(order_key(sort_, (*match)->row()));
  }

 private:
  std::span<const LooseRow* const> matches_;
  const Sort& sort_;
  std::vector<Entry> entries_;
};

}  // namespace

std::unique_ptr<Run> make_run(std::span<const LooseRow* const> matches, const Plan& plan) {
  return std::make_unique<LooseRun>(matches, plan.sort);
}

}  // namespace riffle::local
