#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "faults/history.h"
#include "riffle/riffle.h"

namespace riffle::faults {

// Uses the library and keeps the history of what it saw. Thread-safe. Each call returns whether it
// succeeded.
class Witness {
 public:
  // A client, and what its acknowledgements are worth.
  struct Party {
    Client client;
    bool waits_for_replica = false;
  };

  // `round` names a counter, which must exist, and a feed.
  Witness(std::vector<uint64_t> initial, int round);

  bool put(const Party& party, const std::vector<Item>& items);
  bool remove(const Party& party, int id);
  bool increment(const Party& party);
  bool append(const Party& party);
  bool ask(const Party& party, const Question& question);

  // Reads the counter and the feed, once nothing writes to them any more.
  void read_counts(const Party& party);

  // For writes that are made out of its sight.
  void note(const Write& write);
  void note(const Rollback& rollback);

  // Any error but these, `unavailable` and `outcome_unknown` is a complaint.
  void tolerate(std::set<ErrorCode> codes);

  // Runs `action`, and complains if it throws what it should not, or outstays its timeout by far.
  // Of an action that has parts, only `unavailable` promises that none of them happened.
  Write::Outcome attempt(const std::function<void()>& action, Span& span, bool has_parts = false);

  History history() const;
  std::vector<std::string> complaints() const;

 private:
  bool write(const Party& party, Write::Target target, const std::vector<Item>& items,
             const std::function<void()>& action);
  void note(Answer answer);

  const int round_;
  mutable std::mutex mutex_;
  History history_;
  std::set<ErrorCode> tolerated_;
  std::vector<std::string> complaints_;
};

}  // namespace riffle::faults
