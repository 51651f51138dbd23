#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace riffle::test {

// One collection behind any interface, spoken to in JSON. Every call throws if it fails.
class Subject {
 public:
  virtual ~Subject() = default;

  virtual void create(const std::string& schema) = 0;
  virtual void alter(const std::string& schema) = 0;
  virtual void put_many(const std::vector<std::string>& records) = 0;
  virtual void patch(const std::string& id, const std::string& merge_patch) = 0;
  virtual void remove(const std::string& id) = 0;
  virtual uint64_t remove_matching(const std::string& filter) = 0;

  // The response. It is "null" where the `around` record is no match.
  virtual std::string query(const std::string& request) = 0;

  // Whether the schemas are to have `archive`.
  virtual bool archives() const { return false; }

  // Called before each step, to disturb whatever must not change an answer.
  virtual void disturb() {}
};

// Runs random writes and queries on a random schema, and compares every answer with that of a
// trivial in-memory model that shares no code with Riffle.
void check_against_model(Subject& subject, uint64_t seed, int steps);

// Runs every check of one line of ../shared/cases/reported.jsonl.
void check_reported_case(Subject& subject, const std::string& line);

// Empty if ../shared is missing.
std::vector<std::string> reported_cases();

}  // namespace riffle::test
