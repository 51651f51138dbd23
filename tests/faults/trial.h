#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "faults/witness.h"
#include "faults/worker.h"

namespace riffle::faults {

// Puts one Redis through fault after fault, while a writer and a reader on each engine use it.
// Their clients are never replaced, so every recovery is one without a restart.
class Trial {
 public:
  // The workers write the ids below this. The rest are for the faults to write.
  static constexpr int kFirstSpareId = 60;
  static constexpr int kIdCount = 240;

  static constexpr uint64_t kLogBytes = 256 << 10;

  struct Setup {
    std::string url;
    std::string workers_url;
    std::chrono::milliseconds workers_timeout;
    bool has_replicas = false;  // If so, the local engine's writer waits for one.
    uint64_t seed = 0;
  };

  explicit Trial(const Setup& setup);

  // Runs `fault` under load, waits for every worker to succeed again, and returns what went wrong.
  // The fault must leave Redis able to serve.
  std::vector<std::string> run(const std::function<void()>& fault);

  // How often each kind of thing has been checked.
  const std::map<std::string, uint64_t>& tally() const { return tally_; }

  // The rest is for faults to use.

  Witness& witness() { return *witness_; }
  const Witness::Party& director() const { return director_; }
  Collection items() const { return director_.client.collection("items"); }
  unsigned random_below(size_t bound) { return static_cast<unsigned>(random_() % bound); }

  // Wait until each worker has made a few more calls, or a few more that succeeded.
  void await_steps();
  void await_recovery();

  // Complains unless a query succeeds, or fails, on each engine.
  void expect_answers(bool succeed);

  // New states for all the spare ids, with consecutive stamps.
  std::vector<Item> spare_items();

  // One of two schemas that answer alike: the one that the collection does not have.
  std::string other_schema() const;

  // Ends the history after Redis has lost keys. Lets `mend` do what an operator would, loads the
  // records again if the collection is then gone, and starts a new history.
  void start_over(const std::function<void()>& mend);

 private:
  void load();
  void begin_history();
  void start_workers();
  void judge();
  void audit();
  void await(uint64_t (Worker::*count)() const);
  bool write_something(size_t writer, std::mt19937_64& random);

  const Witness::Party director_;
  const std::array<Witness::Party, 2> parties_;  // On the redis and on the local engine.
  std::mt19937_64 random_;
  std::atomic<uint64_t> last_stamp_ = 0;
  std::vector<uint64_t> stamps_;  // By id, between histories.
  int round_ = 0;
  std::vector<std::string> findings_;
  std::map<std::string, uint64_t> tally_;
  std::optional<Witness> witness_;
  std::list<Worker> workers_;
};

}  // namespace riffle::faults
