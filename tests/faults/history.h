#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace riffle::faults {

using Clock = std::chrono::steady_clock;

inline constexpr int kTeamCount = 3;
inline constexpr int kScoreCount = 50;

// One state of one record. Each write has a stamp of its own, from which the whole record follows,
// so a record that is read back names the write that it came from.
struct Item {
  int id = 0;
  uint64_t stamp = 0;  // 0: the record does not exist.

  int team() const { return static_cast<int>(stamp * 7919 / 16 % kTeamCount); }
  int score() const { return static_cast<int>(stamp * 104729 / 8 % kScoreCount); }
  std::string json() const;

  // Nothing unless these are the very bytes of some item.
  static std::optional<Item> parse(const std::string& json);
};

struct Span {
  Clock::time_point began{};
  Clock::time_point ended{};
};

struct Write {
  enum class Target { record, counter, feed };
  enum class Outcome { acknowledged, refused, unknown };

  Target target = Target::record;
  Item item{};  // Of a record.
  Span span{};
  Outcome outcome = Outcome::acknowledged;
  bool waited_for_replica = false;
};

// Matches come by score and then id.
struct Question {
  std::optional<int> id{};  // A get.
  std::optional<int> team{};
  int min_score = 0;
  bool descending = false;
  uint64_t offset = 0;
  uint64_t limit = 1000;
  bool is_export = false;
};

struct Answer {
  Question question{};
  Span span{};
  std::vector<std::string> items{};
  uint64_t total = 0;
  std::string source{};
};

// Redis itself went back to an earlier state, at some moment in `span`.
struct Rollback {
  Clock::time_point kept_before{};  // Writes that had ended by then are in that state.
  Clock::time_point lost_after = Clock::time_point::max();  // Those begun since are not.
  Span span{};
};

// What clients saw of one collection, one counter and one feed.
struct History {
  std::vector<uint64_t> initial{};  // Stamps, by id.
  std::vector<Write> writes{};
  std::vector<Answer> answers{};
  std::optional<Rollback> rollback{};

  // After all the writes, if they could be read. Both start at 0, and each write adds 1.
  std::optional<uint64_t> counter{};
  std::optional<uint64_t> feed_length{};
};

}  // namespace riffle::faults
