#include "local/engine.h"

#include <utility>

#include "local/draft.h"
#include "local/follower.h"
#include "local/merging.h"
#include "local/shared_replica.h"
#include "riffle/error.h"

namespace riffle::local {

class Engine::State {
 public:
  explicit State(std::shared_ptr<const store::Store> store)
      : store_(std::move(store)), shared_(*store_), follower_(*store_, shared_) {}

  SharedReplica& shared() { return shared_; }
  Follower& follower() { return follower_; }

  // Searches while Redis is asked whether the replica is still current. If it was not, what was
  // found in the segments still holds.
  std::optional<Answer> answer(const Plan& plan, redis::Call& call) {
    const redis::Clock::time_point began = redis::Clock::now();
    const auto [replica, current_at] = shared_.read();
    if (!replica) {
      return std::nullopt;
    }
    std::optional<store::PendingHeads> pending;
    if (current_at < began - plan.max_staleness) {
      pending.emplace(store_->begin_heads(call));
    }
    const Matches matches = find_matches(replica->snapshot, plan.filter, call.deadline);
    Draft draft = draft_answer(matches, store_->schema(), plan, call.deadline);
    if (!pending) {
      return complete(std::move(draft), *replica, call);
    }

    store::Positions heads = pending->finish();
    const bool was_current = heads == replica->positions;
    const auto latest = shared_.catch_up({replica, began, std::move(heads)}, call);
    if (!latest || latest->snapshot.loose.size() > kMaxLooseRows) {
      follower_.wake();
    }
    if (was_current) {
      return complete(std::move(draft), *replica, call);
    }
    if (!latest) {
      return std::nullopt;
    }
    const Matches renewed = find_matches(latest->snapshot, plan.filter, call.deadline, &matches);
    return complete(draft_answer(renewed, store_->schema(), plan, call.deadline), *latest, call);
  }

 private:
  std::optional<Answer> complete(Draft draft, const Replica& replica, redis::Call& call) const {
    draft.answer.tiers = store::tiers_at(replica.positions);
    if (draft.missing_ids.empty()) {
      return std::move(draft.answer);
    }
    try {
      const auto records = store_->fetch_as_of(draft.missing_ids, replica.positions, call);
      for (size_t index = 0; index < records.size(); ++index) {
        if (!records[index]) {
          throw Error(ErrorCode::data_loss, "a record that has a row is missing from Redis");
        }
        *draft.missing_json[index] = store::StoredRecord::decode(*records[index]).json;
      }
    } catch (const store::LogGap&) {
      return std::nullopt;
    }
    return std::move(draft.answer);
  }

  std::shared_ptr<const store::Store> store_;
  SharedReplica shared_;
  Follower follower_;
};

Engine::Engine(std::shared_ptr<const store::Store> store)
    : state_(std::make_unique<State>(std::move(store))) {}

Engine::~Engine() = default;

std::optional<Answer> Engine::answer(const Plan& plan, redis::Call& call) {
  return state_->answer(plan, call);
}

bool Engine::is_loading() const {
  return state_->follower().is_loading();
}

bool Engine::wait_until_loaded() {
  state_->follower().wait_until_loaded();
  return state_->shared().read().replica != nullptr;
}

uint64_t Engine::memory_bytes() const {
  const std::shared_ptr<const Replica> replica = state_->shared().read().replica;
  return replica ? replica->snapshot.memory_bytes() : 0;
}

uint64_t Engine::log_lag_bytes() const {
  return state_->shared().lag_bytes();
}

}  // namespace riffle::local
