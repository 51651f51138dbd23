#include "local/follower.h"

#include <algorithm>
#include <utility>

#include "local/merging.h"
#include "local/stopped.h"
#include "riffle/error.h"

namespace riffle::local {
namespace {

using namespace std::chrono_literals;

// Queries catch up for themselves. Polling only keeps the replica within what the log retains.
constexpr std::chrono::milliseconds kBusyPoll = 20ms;
constexpr std::chrono::milliseconds kQuietPoll = 250ms;

constexpr std::chrono::milliseconds kFirstBackOff = 50ms;
constexpr std::chrono::milliseconds kLongestBackOff = 10s;

// Releasing also takes the memory that queries reuse.
constexpr size_t kWorthReleasingBytes = size_t{16} << 20;

// Stopping waits for the call in progress. So while Redis is away, only brief ones are made.
redis::Call brief_call(const store::Store& store) {
  return redis::Call(std::min<std::chrono::milliseconds>(store.options().timeout, 2s));
}

uint64_t count_records(const store::Store& store, const std::stop_token& stop) {
  const redis::Call whole(store.options().timeout);
  while (true) {
    throw_if_stopped(stop);
    redis::Call call = brief_call(store);
    try {
      return store.count(call).in_redis;
    } catch (const Error&) {
      if (!call.expired() || whole.expired()) {
        throw;
      }
    }
  }
}

}  // namespace

Follower::Follower(const store::Store& store, SharedReplica& shared)
    : store_(store),
      shared_(shared),
      following_([this](const std::stop_token& stop) { follow(stop); }),
      merging_([this](const std::stop_token& stop) { merge_segments(stop); }) {}

// Both are told before either is waited for.
Follower::~Follower() {
  following_.request_stop();
  merging_.request_stop();
}

bool Follower::is_loading() const {
  const std::lock_guard lock(mutex_);
  return !is_settled_;
}

void Follower::wait_until_loaded() {
  std::unique_lock lock(mutex_);
  if (!is_settled_) {
    failure_ = nullptr;
    is_woken_ = true;
    woken_.notify_all();
  }
  reported_.wait(lock, [this] { return is_settled_ || failure_; });
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void Follower::wake() {
  const std::lock_guard lock(mutex_);
  is_woken_ = true;
  woken_.notify_all();
}

void Follower::report(bool is_settled, std::exception_ptr failure) {
  const std::lock_guard lock(mutex_);
  is_settled_ = is_settled_ || is_settled;
  failure_ = std::move(failure);
  reported_.notify_all();
}

void Follower::follow(const std::stop_token& stop) {
  Duration back_off = kFirstBackOff;
  while (!stop.stop_requested()) {
    try {
      if (load_replica(stop)) {
        const redis::Clock::time_point loaded_at = redis::Clock::now();
        tail(stop);
        if (redis::Clock::now() - loaded_at > back_off * 4) {
          back_off = kFirstBackOff;
        }
      }
    } catch (const store::LogGap&) {
      // Writes outran the scan. They may have slowed by the next attempt.
    } catch (const store::ShardMismatch&) {
      report(true, std::current_exception());
    } catch (const std::exception&) {
      report(false, std::current_exception());
    }
    shared_.reset(nullptr);
    release_free_memory();

    std::unique_lock lock(mutex_);
    is_woken_ = false;
    woken_.wait_for(lock, stop, back_off, [this] { return is_woken_ && !is_settled_; });
    back_off = std::min<Duration>(2 * back_off, kLongestBackOff);
  }
}

// A collection that did not fit is not read again until it has shrunk.
bool Follower::load_replica(const std::stop_token& stop) {
  const uint64_t records = count_records(store_, stop);
  std::optional<Replica> replica;
  if (too_many_records_ == 0 || records < too_many_records_ - too_many_records_ / 10) {
    replica = load(store_, stop);
    too_many_records_ = replica ? 0 : records;
  }
  if (replica) {
    shared_.reset(std::make_shared<const Replica>(std::move(*replica)));
    release_free_memory();
  }
  report(true, nullptr);
  return replica.has_value();
}

// Returns once the replica is lost.
void Follower::tail(const std::stop_token& stop) {
  Duration pause = kBusyPoll;
  store::Positions positions;
  while (std::shared_ptr<const Replica> replica = shared_.read().replica) {
    throw_if_stopped(stop);
    pause = replica->positions != positions ? kBusyPoll : std::min<Duration>(2 * pause, kQuietPoll);
    positions = replica->positions;
    if (const std::optional<Snapshot> sources = choose_rows_to_seal(replica->snapshot)) {
      shared_.install(*sources, merge(*sources, store_.schema(), stop));
      const std::lock_guard lock(mutex_);
      has_sealed_ = true;
      sealed_.notify_all();
    }
    if (poll_log(std::move(replica))) {
      continue;
    }
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, stop, pause, [this] { return std::exchange(is_woken_, false); });
  }
}

// Returns whether there is more to do at once. The replica outlasts an outage of Redis.
bool Follower::poll_log(std::shared_ptr<const Replica> replica) {
  try {
    redis::Call check = brief_call(store_);
    store::Positions heads = store_.heads(check);
    redis::Call call(store_.options().timeout);
    replica = shared_.catch_up({replica, check.began, std::move(heads)}, call);
    return !replica || replica->snapshot.loose.size() > kMaxLooseRows;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unavailable) {
      throw;
    }
    return false;
  }
}

void Follower::merge_segments(const std::stop_token& stop) {
  store::Positions positions;
  redis::Clock::time_point changed_at = redis::Clock::now();
  const auto choose = [&]() -> std::optional<Snapshot> {
    const std::shared_ptr<const Replica> replica = shared_.read().replica;
    if (!replica) {
      return std::nullopt;
    }
    if (std::exchange(positions, replica->positions) != replica->positions) {
      changed_at = redis::Clock::now();
    }
    return choose_segments_to_merge(replica->snapshot, redis::Clock::now() - changed_at);
  };
  while (!stop.stop_requested()) {
    try {
      while (std::optional<Snapshot> sources = choose()) {
        const bool is_large = sources->memory_bytes() > kWorthReleasingBytes;
        shared_.install(*sources, merge(*sources, store_.schema(), stop));
        sources.reset();
        if (is_large) {
          release_free_memory();
        }
      }
    } catch (const std::exception&) {
      // Stopped, or out of memory. The segments as they are still give exact answers.
    }
    std::unique_lock lock(mutex_);
    sealed_.wait_for(lock, stop, 1s, [this] { return std::exchange(has_sealed_, false); });
  }
}

}  // namespace riffle::local
