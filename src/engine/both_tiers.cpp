// The matches in Redis and those in the archive are two sorted runs. However many questions it
// takes to find the page, the result is made of the last answer from Redis and of the archive at
// that answer's tiers, so it is one snapshot. Earlier answers only say where to look.

#include "engine/both_tiers.h"

#include <algorithm>
#include <iterator>

#include "archive/bounds.h"
#include "archive/lookup.h"
#include "archive/run.h"
#include "engine/tier_facets.h"
#include "query/merge.h"
#include "query/order_key.h"
#include "store/record_matcher.h"

namespace riffle::engine {
namespace {

using Side = archive::Run::Side;

uint64_t minus(uint64_t from, uint64_t amount) {
  return from - std::min(from, amount);
}

RunWindow window_of(uint64_t run_size, uint64_t first_rank, const std::vector<Hit>& hits) {
  RunWindow window{run_size, first_rank, {}};
  for (const Hit& hit : hits) {
    window.keys.push_back(hit.key);
  }
  return window;
}

class TieredQuery {
 public:
  TieredQuery(const Plan& plan, const HotEngine& hot, const archive::Archive& archive,
              redis::Call& call)
      : plan_(plan), hot_(hot), archive_(archive), call_(call) {}

  // `first` is the hot engine's answer to the plan.
  Answer run(Answer first) {
    std::optional<Answer> answer = from_hot_page(std::move(first));
    // Writes and moves can shift the runs between two questions. Wider windows outgrow any shift.
    for (uint64_t margin = 0; !answer; margin = std::min(8 * margin + 16, kEveryValue)) {
      if (call_.expired()) {
        throw Error(ErrorCode::unavailable, "the query timed out in the archive");
      }
      answer = plan_.window.kind == Window::Kind::offset   ? at_offset(margin)
               : plan_.window.kind == Window::Kind::around ? around_record(margin)
                                                           : next_to_cursor(ask(plan_.window));
    }
    if (!cold_) {
      return std::move(*answer);
    }
    if (plan_.window.kind != Window::Kind::around || answer->around_rank) {
      add_archived_counts(answer->facets, plan_, *cold_);
    }
    if (cold_->snapshot().has_used_database() || cold_->snapshot().has_used_backfill()) {
      answer->source = cold_->snapshot().has_used_database() ? "archive" : "backfill";
      answer->steps += ", and merge with the archive's matches";
    }
    return std::move(*answer);
  }

 private:
  // Bounds on how many hot matches lie below some rank of both runs. Both are inclusive.
  struct Cut {
    uint64_t low = 0;
    uint64_t high = 0;

    uint64_t width() const { return high - low; }
  };

  void follow(const Answer& hot) {
    hot_size_ = hot.total;
    if (!cold_ || !cold_->snapshot().is_at(hot.tiers)) {
      cold_.emplace(archive_, hot.tiers, plan_, call_);
    }
  }

  Answer ask(Window window, bool is_probe = false) {
    Plan plan = plan_;
    plan.window = std::move(window);
    if (plan_.window.kind == Window::Kind::around) {
      plan.max_staleness = {};  // As its record.
    }
    if (is_probe) {
      plan.facets.clear();
    }
    for (FacetPlan& facet : plan.facets) {
      facet.limit = kEveryValue;
    }
    Answer answer = hot_(plan);
    follow(answer);
    return answer;
  }

  // Whether the page is full, and no archived match comes before its end.
  bool precedes_archive(const Answer& hot) const {
    return !hot.hits.empty() && hot.hits.size() == plan_.window.limit &&
           !cold_->may_have(Side::before, hot.hits.back().key);
  }

  // The answer, if the hot engine's is enough of Redis to make it. A page of the newest records is.
  std::optional<Answer> from_hot_page(Answer hot) {
    const Window& window = plan_.window;
    if (window.kind == Window::Kind::around && !hot.around_rank) {
      return std::nullopt;
    }
    follow(hot);
    if (!plan_.facets.empty()) {
      return std::nullopt;
    }
    if (window.kind == Window::Kind::after || window.kind == Window::Kind::before) {
      return next_to_cursor(std::move(hot));
    }
    if (hot.total == 0) {
      hot.total = cold_->size();
      hot.ranks = window.ranks(hot.total, 0);
      hot.hits = cold_->at(hot.ranks);
      return hot;
    }
    if (!precedes_archive(hot) && cold_->size() > 0) {
      return std::nullopt;
    }
    hot.total += cold_->size();
    return hot;
  }

  Answer next_to_cursor(Answer hot) {
    const Window& window = plan_.window;
    const bool is_after = window.kind == Window::Kind::after;
    const Side side = is_after ? Side::after : Side::before;
    const uint64_t beyond = cold_->count(side, window.pivot);
    const uint64_t pivot_rank =
        is_after ? hot.ranks.begin + minus(cold_->size(), beyond) : hot.ranks.end + beyond;
    hot.total += cold_->size();
    hot.ranks = window.ranks(hot.total, pivot_rank);

    if (is_after && precedes_archive(hot)) {
      return hot;
    }
    std::vector<Hit>& hits = hot.hits;
    std::ranges::move(cold_->nearest(side, window.pivot, std::min(window.limit, beyond)),
                      std::back_inserter(hits));
    if (hits.size() < hot.ranks.size()) {
      archive::refuse_lost_records(archive_);
    }
    std::ranges::sort(hits, {}, &Hit::key);
    if (!is_after) {
      hits.erase(hits.begin(), hits.end() - static_cast<ptrdiff_t>(hot.ranks.size()));
    }
    hits.resize(hot.ranks.size());
    return hot;
  }

  std::optional<Answer> at_offset(uint64_t margin) {
    const Window& window = plan_.window;
    if (window.limit > 0) {
      return read_ranks(window, find_cut(window.offset), margin);
    }
    Answer answer = ask(window);
    answer.total += cold_->size();
    answer.ranks = window.ranks(answer.total, 0);
    return answer;
  }

  // Reads the ranks on both sides of where the record was, and finds it there by its id.
  std::optional<Answer> around_record(uint64_t margin) {
    const Window& window = plan_.window;
    const std::optional<std::string> key = key_of_match(window.pivot);
    if (!key) {
      cold_.reset();
      return Answer();
    }
    const uint64_t hot_rank = ask({Window::Kind::before, 0, 0, *key}, true).ranks.end;
    const uint64_t rank = hot_rank + cold_->count(Side::before, *key);
    const uint64_t first = minus(window.ranks(rank + 1, rank).begin, margin);
    const Window wide{Window::Kind::offset, first, window.limit + 1 + 2 * margin, ""};
    std::optional<Answer> answer =
        read_ranks(wide, {minus(hot_rank, rank - first), hot_rank}, margin);
    if (!answer) {
      return std::nullopt;
    }

    std::vector<Hit>& hits = answer->hits;
    const auto found = std::ranges::find(
        hits, window.pivot, [&](const Hit& hit) { return id_in_order_key(plan_.sort, hit.key); });
    const RankRange read = answer->ranks;
    answer->around_rank = read.begin + (found - hits.begin());
    answer->ranks = window.ranks(answer->total, *answer->around_rank);
    if (found == hits.end() || answer->ranks.begin < read.begin || answer->ranks.end > read.end) {
      return std::nullopt;
    }
    hits.resize(answer->ranks.end - read.begin);
    hits.erase(hits.begin(), hits.end() - static_cast<ptrdiff_t>(answer->ranks.size()));
    return answer;
  }

  std::optional<std::string> key_of_match(const std::string& id) {
    cold_.reset();  // It may hold a connection, and the fetch takes another.
    const auto stored = std::move(archive::fetch(archive_, {&id, 1}, plan_.filter, call_).front());
    if (!stored) {
      return std::nullopt;
    }
    return store::RecordMatcher(plan_, archive_.store.schema())
        .key_of(store::StoredRecord::decode(*stored));
  }

  // Ranks hot keys among the archive's until the cut is nearly known. A probe bounds the cut on
  // both sides, since each hot key between the two adds at least one rank.
  Cut find_cut(uint64_t rank) {
    constexpr uint64_t kNearEnough = 256;
    const uint64_t total = hot_size_ + cold_->size();
    rank = std::min(rank, total);
    Cut cut{minus(rank, cold_->size()), std::min(rank, hot_size_)};
    const double hot_share = static_cast<double>(hot_size_) / static_cast<double>(total + 1);
    const auto hot_among = [&](uint64_t ranks) {
      return static_cast<uint64_t>(static_cast<double>(ranks) * hot_share);
    };

    // In order of age the runs seldom overlap, and the tiers alone can tell if they do not.
    const SortKey first = plan_.sort.front();
    const bool is_by_age = archive::is_always_present(archive_.store.schema(), first.column);
    uint64_t guess = !is_by_age ? hot_among(rank) : first.descending ? cut.high : cut.low;
    for (uint64_t enough = is_by_age ? 0 : kNearEnough; cut.width() > enough;) {
      const uint64_t probe = std::clamp(guess, cut.low, cut.high - 1);
      const Answer hot = ask({Window::Kind::offset, probe, 1, ""}, true);
      const uint64_t reached =
          probe + (hot.hits.empty() ? rank : cold_->count(Side::before, hot.hits.front().key));
      const Cut earlier = cut;
      cut = reached < rank ? Cut{probe + 1, std::min(cut.high, probe + (rank - reached))}
                           : Cut{std::max(cut.low, minus(probe, reached - rank)), probe};
      // It interpolates while that pays, and otherwise halves.
      guess = minus(probe + hot_among(minus(rank, reached)), hot_among(minus(reached, rank)));
      if (4 * cut.width() > earlier.width()) {
        guess = cut.low + cut.width() / 2;
      }
      enough = kNearEnough;
    }
    return cut;
  }

  // The matches in an offset window, given bounds on its cut. Nothing if those no longer hold.
  std::optional<Answer> read_ranks(const Window& window, Cut cut, uint64_t margin) {
    const uint64_t hot_first = minus(cut.low, margin + 1);
    Answer hot =
        ask({Window::Kind::offset, hot_first, cut.high + window.limit + margin - hot_first, ""});
    const uint64_t cold_size = cold_->size();
    const RankRange ranks = window.ranks(hot.total + cold_size, 0);
    const RankRange cold_ranks{
        std::min(minus(ranks.begin, cut.high + margin + 1), minus(cold_size, 1)),
        std::min(std::max<uint64_t>(minus(ranks.end + margin, cut.low), 1), cold_size)};
    std::vector<Hit> cold_hits = ranks.size() > 0 ? cold_->at(cold_ranks) : std::vector<Hit>();

    const RunWindow windows[] = {window_of(hot.total, hot.ranks.begin, hot.hits),
                                 window_of(cold_size, cold_ranks.begin, cold_hits)};
    const std::optional<std::vector<MergedKey>> merged = merge_windows(windows, ranks);
    if (!merged) {
      return std::nullopt;
    }
    std::vector<Hit> hits;
    for (const MergedKey& key : *merged) {
      hits.push_back(std::move((key.run == 0 ? hot.hits : cold_hits)[key.index]));
    }
    hot.total += cold_size;
    hot.ranks = ranks;
    hot.hits = std::move(hits);
    return hot;
  }

  const Plan& plan_;
  const HotEngine& hot_;
  archive::Archive archive_;
  redis::Call& call_;

  // As of the latest answer from Redis.
  uint64_t hot_size_ = 0;
  std::optional<archive::Run> cold_;
};

}  // namespace

Answer answer_over_both_tiers(const Plan& plan, const HotEngine& hot,
                              const archive::Archive& archive, redis::Call& call) {
  Answer answer = hot(plan);
  const auto may_match = [&](const Filter& filter) {
    return archive::may_match(filter, archive.store.schema(), answer.tiers);
  };
  // That a record is not in Redis is learnt apart from the tiers.
  const bool needs_archive = may_match(plan.filter) ||
                             (plan.window.kind == Window::Kind::around && !answer.around_rank) ||
                             std::ranges::any_of(plan.facets, [&](const FacetPlan& facet) {
                               return facet.filter && may_match(*facet.filter);
                             });
  if (!needs_archive) {
    return answer;
  }
  return TieredQuery(plan, hot, archive, call).run(std::move(answer));
}

}  // namespace riffle::engine
