#include "local/shared_replica.h"

#include <algorithm>
#include <utility>

#include "riffle/error.h"

namespace riffle::local {
namespace {

uint64_t bytes_between(const store::Positions& from, const store::Positions& to) {
  uint64_t bytes = 0;
  for (size_t shard = 0; shard < from.size(); ++shard) {
    bytes += to[shard].offset - std::min(to[shard].offset, from[shard].offset);
  }
  return bytes;
}

}  // namespace

// The right to read the log. One thread has it at a time, and the others share its result.
class SharedReplica::Turn {
 public:
  explicit Turn(SharedReplica& shared) : shared_(shared) { shared_.is_catching_up_ = true; }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  ~Turn() {
    const std::lock_guard lock(shared_.mutex_);
    shared_.is_catching_up_ = false;
    shared_.turn_ended_.notify_all();
  }

 private:
  SharedReplica& shared_;
};

SharedReplica::Reading SharedReplica::read() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

std::shared_ptr<const Replica> SharedReplica::catch_up(HeadCheck check, redis::Call& call) {
  const redis::Clock::time_point needed = check.asked_at;
  std::unique_lock lock(mutex_);
  while (true) {
    if (latest_.replica && latest_.replica->positions == check.heads) {
      latest_.current_at = std::max(latest_.current_at, check.asked_at);
    }
    if (!latest_.replica || latest_.current_at >= needed) {
      return latest_.replica;
    }
    if (is_catching_up_) {
      if (turn_ended_.wait_until(lock, call.deadline) == std::cv_status::timeout) {
        throw Error(ErrorCode::unavailable, "the local index did not catch up with Redis in time");
      }
      continue;
    }
    const std::shared_ptr<const Replica> from = latest_.replica;
    {
      const Turn turn(*this);
      lock.unlock();

      // Heads that were read before the replica's positions could look like a log that went back.
      if (from->positions != check.basis->positions) {
        check = {from, redis::Clock::now(), {}};
        check.heads = store_.heads(call);
      }
      advance(*from, check, call);
    }
    lock.lock();
  }
}

void SharedReplica::advance(const Replica& from, const HeadCheck& check, redis::Call& call) {
  lag_bytes_ = bytes_between(from.positions, check.heads);
  Changes changes;
  bool has_gap = false;
  try {
    read_changes(store_, from.positions, check.heads, call, changes);
  } catch (const store::LogGap&) {
    has_gap = true;
  }
  lag_bytes_ = 0;

  // A merge may have been installed meanwhile, or the replica replaced.
  const std::lock_guard update(update_mutex_);
  const std::shared_ptr<const Replica> latest = read().replica;
  if (!latest || latest->positions != from.positions) {
    return;
  }
  std::shared_ptr<Replica> next;
  if (!has_gap) {
    next = std::make_shared<Replica>(Replica{latest->snapshot, check.heads});
    next->snapshot.apply(changes);
  }
  publish(std::move(next), check.asked_at);
}

void SharedReplica::reset(std::shared_ptr<const Replica> replica) {
  const std::lock_guard update(update_mutex_);
  publish(std::move(replica), redis::Clock::time_point::min());
}

void SharedReplica::install(const Snapshot& sources, Segment merged) {
  const std::lock_guard update(update_mutex_);
  const Reading latest = read();
  if (!latest.replica) {
    return;
  }
  auto next = std::make_shared<Replica>(*latest.replica);
  next->snapshot.replace(sources, std::move(merged));
  const bool fits = next->snapshot.fit_within(store_.options().local_memory_bytes);
  publish(fits ? std::move(next) : nullptr, latest.current_at);
}

// The old replica is freed after the lock is released.
void SharedReplica::publish(std::shared_ptr<const Replica> replica,
                            redis::Clock::time_point current_at) {
  const std::lock_guard lock(mutex_);
  latest_.replica.swap(replica);
  latest_.current_at = current_at;
}

}  // namespace riffle::local
