#include "store/write_queue.h"

#include <vector>

#include "store/commit.h"

namespace riffle::store {

void WriteQueue::apply(std::span<Write> writes, redis::Call& call) {
  Ticket ticket{writes};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&ticket);
  ticket.wake.wait_until(lock, call.deadline, [&] { return ticket.is_taken || !has_leader_; });
  if (ticket.is_taken) {
    ticket.wake.wait(lock, [&] { return ticket.is_done; });
  } else if (has_leader_ || call.expired()) {
    // It does not lead with no time left, which would fail the others' writes too.
    waiting_.remove(&ticket);
    if (!waiting_.empty()) {
      waiting_.front()->wake.notify_one();
    }
    throw Error(ErrorCode::unavailable,
                "timed out behind other writes to Redis at " + store_.redis().address());
  } else {
    lead(lock, call);
  }
}

void WriteQueue::lead(std::unique_lock<std::mutex>& lock, redis::Call& call) {
  std::list<Ticket*> group;
  group.swap(waiting_);
  for (Ticket* ticket : group) {
    ticket->is_taken = true;
  }
  has_leader_ = true;
  lock.unlock();

  try {
    std::vector<Write*> writes;
    for (const Ticket* ticket : group) {
      for (Write& write : ticket->writes) {
        if (write.outcome == Write::Outcome::pending) {
          writes.push_back(&write);
        }
      }
    }
    commit(store_, writes, call, recall_);
  } catch (...) {
    for (const Ticket* ticket : group) {
      for (Write& write : ticket->writes) {
        if (write.outcome == Write::Outcome::pending) {
          write.end_by_exception(Write::Outcome::failed);
        }
      }
    }
  }

  lock.lock();
  has_leader_ = false;
  for (Ticket* ticket : group) {
    ticket->is_done = true;
    ticket->wake.notify_one();
  }
  if (!waiting_.empty()) {
    waiting_.front()->wake.notify_one();
  }
}

}  // namespace riffle::store
