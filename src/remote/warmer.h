#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "query/plan.h"
#include "redis/call.h"
#include "remote/background.h"
#include "riffle/options.h"

namespace riffle::remote {

// Asks some plans again and again, so that their result sets neither expire nor fall behind.
// Thread-safe.
class Warmer {
 public:
  // Returns whether the plan was warm, and needed no scan.
  using Ask = std::function<bool(const Plan& plan, redis::Call& call)>;

  Warmer(const Options& options, Ask ask);
  ~Warmer() { background_.stop(); }

  // Asks it once before returning.
  void add(const Plan& plan, redis::Call& call);

 private:
  struct Warmed {
    Plan plan;
    redis::Clock::duration pause;
    redis::Clock::time_point due;
  };

  [[noreturn]] void run();
  void warm(Warmed& warmed);

  const redis::Clock::duration timeout_;
  const redis::Clock::duration interval_;
  const Ask ask_;
  std::mutex mutex_;
  std::map<std::string, Warmed> plans_;  // By identity. Only run() touches what has been added.
  Background background_;
};

}  // namespace riffle::remote
