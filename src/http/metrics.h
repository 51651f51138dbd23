#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "riffle/client.h"

namespace riffle::http {

// What one request came to. No label is a client's text, so their number is bounded.
struct Observation {
  std::string_view method;
  std::string_view route;
  std::string_view source;  // Of a query's answer.
  int status = 0;
  std::chrono::duration<double> time{};
};

// Thread-safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void observe(const Observation& observation);

  // In Prometheus's text format.
  std::string render(std::span<const CollectionStats> collections) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace riffle::http
