#include "remote/engine.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "remote/page_cache.h"
#include "remote/result_sets.h"
#include "remote/views.h"
#include "remote/warmer.h"

namespace riffle::remote {
namespace {

using Building = ResultSets::Building;

// A stale answer younger than this, and than half of what is allowed, is not yet refreshed.
constexpr std::chrono::nanoseconds kRefreshAge = std::chrono::milliseconds(100);

// The plan with only what decides its matches and their order.
Plan without_page(const Plan& plan) {
  Plan bare;
  bare.filter = plan.filter;
  bare.sort = plan.sort;
  bare.identity = plan.identity;
  return bare;
}

}  // namespace

// Tries the sources from the cheapest to the dearest: page cache, view, result set, scan.
class Engine::State {
 public:
  explicit State(std::shared_ptr<const store::Store> store)
      : store_(std::move(store)),
        page_cache_(store_->options().page_cache_bytes),
        scanner_(*store_, background_),
        result_sets_(*store_, scanner_, background_),
        warmer_(store_->options(), [this](const Plan& plan, redis::Call& call) {
          return from_redis(plan, Building::before_answering, call).answer.source != kFromScan;
        }) {}

  ~State() { background_.stop(); }

  Answer answer(const Plan& plan, redis::Call& call) {
    Snapshot snapshot = from_any_source(plan, call);
    result_set_hits_ += snapshot.answer.source == kFromResultSet ? 1 : 0;
    page_cache_hits_ += snapshot.answer.source == kFromPageCache ? 1 : 0;
    const auto age = call.began - snapshot.current_at;
    const bool is_behind = snapshot.answer.source == kFromResultSet && age.count() > 0;
    if (is_behind || age > std::min(kRefreshAge, plan.max_staleness / 2)) {
      refresh_in_background(plan);
    }
    snapshot.answer.tiers = store::tiers_at(snapshot.positions);
    return std::move(snapshot.answer);
  }

  AllKeys all_keys(const Plan& plan, redis::Call& call) {
    Matches found = scanner_.scan(without_page(plan), call).matches;
    std::ranges::sort(found.entries, {}, &Match::key);
    std::vector<std::string> keys;
    keys.reserve(found.entries.size());
    for (const Match& match : found.entries) {
      keys.emplace_back(match.key);
    }
    return {std::move(keys), store::tiers_at(found.positions)};
  }

  void keep_warm(const Plan& plan, redis::Call& call) { warmer_.add(without_page(plan), call); }

  void delete_result_sets(redis::Call& call) const { result_sets_.delete_all(call); }

  Counters counters() const { return {scanner_.scans(), result_set_hits_, page_cache_hits_}; }

 private:
  Snapshot from_any_source(const Plan& plan, redis::Call& call) {
    // That a record is no match is learnt apart from the positions, so it could not be checked.
    if (store_->options().page_cache_bytes == 0 || plan.window.kind == Window::Kind::around) {
      return from_redis(plan, Building::in_background, call);
    }
    const std::string key = PageCache::key_for(plan, store_->schema());
    if (std::optional<Snapshot> cached = page_cache_.find(key)) {
      cached->answer.source = kFromPageCache;
      cached->answer.steps = "reuse an earlier answer";
      if (plan.max_staleness.count() > 0 && call.began - cached->current_at <= plan.max_staleness) {
        return std::move(*cached);
      }
      if (store_->heads(call) == cached->positions) {
        cached->current_at = call.began;
        page_cache_.confirm(key, *cached);
        return std::move(*cached);
      }
    }
    Snapshot snapshot = from_redis(plan, Building::in_background, call);
    page_cache_.put(key, snapshot);
    return snapshot;
  }

  // Sorted sets hold no values to count, so facets always take a scan.
  Snapshot from_redis(const Plan& plan, Building building, redis::Call& call) {
    if (plan.facets.empty()) {
      try {
        std::optional<Slice> view = answering_view(plan, *store_);
        std::optional<Snapshot> snapshot = view ? from_view(plan, std::move(*view), call)
                                                : result_sets_.answer(plan, building, call);
        if (snapshot) {
          return std::move(*snapshot);
        }
      } catch (const CacheRefused&) {
        // The scan needs no cache, and meets any graver cause itself.
      }
    }
    return scanner_.scan(plan, call).snapshot;
  }

  std::optional<Snapshot> from_view(const Plan& plan, Slice view, redis::Call& call) const {
    const bool backwards = view.backwards;
    SliceReader reader(plan, std::move(view), *store_);
    while (!reader.is_exhausted()) {
      const store::Positions& heads = reader.read(call).heads;
      if (std::optional<Answer> answer = reader.answer(heads, call)) {
        answer->source = kFromView;
        answer->steps = backwards ? "merge the shards' views backwards, and fetch the page"
                                  : "merge the shards' views, and fetch the page";
        return Snapshot{std::move(*answer), heads, call.began};
      }
    }
    return std::nullopt;
  }

  void refresh_in_background(Plan plan) {
    plan.max_staleness = {};
    const std::string name = "refresh " + plan.identity;
    background_.start(name, [this, plan = std::move(plan)] {
      redis::Call call(store_->options().timeout);
      from_any_source(plan, call);
    });
  }

  const std::shared_ptr<const store::Store> store_;
  Background background_;
  PageCache page_cache_;
  Scanner scanner_;
  ResultSets result_sets_;
  std::atomic<uint64_t> result_set_hits_ = 0;
  std::atomic<uint64_t> page_cache_hits_ = 0;
  Warmer warmer_;
};

Engine::Engine(std::shared_ptr<const store::Store> store)
    : state_(std::make_unique<State>(std::move(store))) {}

Engine::~Engine() = default;

Answer Engine::answer(const Plan& plan, redis::Call& call) {
  return state_->answer(plan, call);
}

Engine::AllKeys Engine::all_keys(const Plan& plan, redis::Call& call) {
  return state_->all_keys(plan, call);
}

void Engine::keep_warm(const Plan& plan, redis::Call& call) {
  state_->keep_warm(plan, call);
}

void Engine::delete_result_sets(redis::Call& call) {
  state_->delete_result_sets(call);
}

Engine::Counters Engine::counters() const {
  return state_->counters();
}

}  // namespace riffle::remote
