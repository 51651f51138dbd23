#include "faults/checker.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace riffle::faults {
namespace {

using Outcome = Write::Outcome;
using Target = Write::Target;

// By id, the states that each record may be in.
using Possibilities = std::vector<std::vector<Item>>;

bool may_be_lost(const Write& write, const History& history, const Span& reading) {
  const std::optional<Rollback>& rollback = history.rollback;
  return rollback && !write.waited_for_replica && write.span.ended > rollback->kept_before &&
         write.span.began < rollback->span.ended && reading.ended > rollback->span.began;
}

bool is_lost(const Write& write, const History& history, const Span& reading) {
  const std::optional<Rollback>& rollback = history.rollback;
  return rollback && write.span.began > rollback->lost_after &&
         write.span.ended < rollback->span.began && reading.began > rollback->span.ended;
}

bool must_show(const Write& write, const History& history, const Span& reading) {
  return write.outcome == Outcome::acknowledged && write.span.ended < reading.began &&
         !may_be_lost(write, history, reading);
}

bool may_show(const Write& write, const History& history, const Span& reading) {
  return write.outcome != Outcome::refused && write.span.began < reading.ended &&
         !is_lost(write, history, reading);
}

Possibilities possibilities(const History& history, const Span& reading) {
  // When the latest write that must show began. What had ended by then is overwritten.
  std::vector<std::optional<Clock::time_point>> overwritten(history.initial.size());
  for (const Write& write : history.writes) {
    if (write.target == Target::record && must_show(write, history, reading)) {
      auto& time = overwritten[write.item.id];
      time = std::max(time, std::optional(write.span.began));
    }
  }
  Possibilities states(history.initial.size());
  for (size_t id = 0; id < states.size(); ++id) {
    if (!overwritten[id]) {
      states[id].push_back({static_cast<int>(id), history.initial[id]});
    }
  }
  for (const Write& write : history.writes) {
    if (write.target == Target::record && may_show(write, history, reading) &&
        (write.outcome == Outcome::unknown || write.span.ended >= overwritten[write.item.id])) {
      states[write.item.id].push_back(write.item);
    }
  }
  return states;
}

bool matches(const Question& question, const Item& item) {
  return item.stamp != 0 && question.id.value_or(item.id) == item.id &&
         question.team.value_or(item.team()) == item.team() && item.score() >= question.min_score;
}

bool precedes(const Question& question, const Item& left, const Item& right) {
  const auto order = std::pair(left.score(), left.id) <=> std::pair(right.score(), right.id);
  return question.descending ? std::is_gt(order) : std::is_lt(order);
}

// How many records must, and may, be of some kind.
struct Bounds {
  void add(const std::vector<Item>& states, const auto& is_of_kind) {
    least += std::all_of(states.begin(), states.end(), is_of_kind) ? 1 : 0;
    most += std::any_of(states.begin(), states.end(), is_of_kind) ? 1 : 0;
  }
  bool allow(uint64_t count) const { return least <= count && count <= most; }

  uint64_t least = 0;
  uint64_t most = 0;
};

// Each of these returns what is wrong, or "".

std::string check_items(const Answer& answer, const Possibilities& states,
                        std::vector<Item>& items) {
  for (const std::string& json : answer.items) {
    const std::optional<Item> item = Item::parse(json);
    if (!item || static_cast<size_t>(item->id) >= states.size()) {
      return "nobody wrote " + json;
    }
    const std::vector<Item>& allowed = states[item->id];
    if (std::none_of(allowed.begin(), allowed.end(),
                     [&](const Item& state) { return state.stamp == item->stamp; })) {
      return fmt::format("record {} cannot be at stamp {}", item->id, item->stamp);
    }
    if (!matches(answer.question, *item)) {
      return fmt::format("record {} is no match", item->id);
    }
    if (!items.empty() && !precedes(answer.question, items.back(), *item)) {
      return fmt::format("record {} is out of order", item->id);
    }
    items.push_back(*item);
  }
  return "";
}

// An export answers only for the records that did not change.
std::string check_export(const Question& question, const Possibilities& states,
                         const std::vector<Item>& items) {
  for (const std::vector<Item>& allowed : states) {
    if (allowed.size() == 1 && matches(question, allowed[0]) &&
        std::none_of(items.begin(), items.end(),
                     [&](const Item& item) { return item.id == allowed[0].id; })) {
      return fmt::format("record {} is missing", allowed[0].id);
    }
  }
  return "";
}

std::string check_page(const Answer& answer, const Possibilities& states,
                       const std::vector<Item>& items) {
  const Question& question = answer.question;
  std::vector<bool> is_shown(states.size());
  for (const Item& item : items) {
    if (is_shown[item.id]) {
      return fmt::format("record {} shows twice", item.id);
    }
    is_shown[item.id] = true;
  }
  Bounds total{items.size(), items.size()};
  Bounds before;
  for (size_t id = 0; id < states.size(); ++id) {
    if (is_shown[id]) {
      continue;
    }
    total.add(states[id], [&](const Item& state) { return matches(question, state); });
    if (items.empty()) {
      continue;
    }
    before.add(states[id], [&](const Item& state) {
      return matches(question, state) && precedes(question, state, items.front());
    });
    if (std::all_of(states[id].begin(), states[id].end(), [&](const Item& state) {
          return matches(question, state) && precedes(question, items.front(), state) &&
                 precedes(question, state, items.back());
        })) {
      return fmt::format("record {} is missing", id);
    }
  }
  if (!total.allow(answer.total)) {
    return fmt::format("the total is {}, not {} to {}", answer.total, total.least, total.most);
  }
  const uint64_t from_offset = answer.total - std::min(answer.total, question.offset);
  if (items.size() != std::min(question.limit, from_offset)) {
    return fmt::format("the page has {} items of a total of {}", items.size(), answer.total);
  }
  if (!items.empty() && !before.allow(question.offset)) {
    return fmt::format("the page starts at {} to {}", before.least, before.most);
  }
  return "";
}

std::string check_answer(const History& history, const Answer& answer) {
  const Possibilities states = possibilities(history, answer.span);
  std::vector<Item> items;
  if (std::string wrong = check_items(answer, states, items); !wrong.empty()) {
    return wrong;
  }
  return answer.question.is_export ? check_export(answer.question, states, items)
                                   : check_page(answer, states, items);
}

std::string check_count(const History& history, Target target, std::optional<uint64_t> count) {
  const Span afterwards{Clock::time_point::max(), Clock::time_point::max()};
  Bounds applied;
  for (const Write& write : history.writes) {
    applied.least += write.target == target && must_show(write, history, afterwards) ? 1 : 0;
    applied.most += write.target == target && may_show(write, history, afterwards) ? 1 : 0;
  }
  if (!count || applied.allow(*count)) {
    return "";
  }
  return fmt::format("{} writes were applied, not {} to {}", *count, applied.least, applied.most);
}

}  // namespace

std::vector<std::string> violations(const History& history) {
  std::vector<std::string> found;
  const auto report = [&](const std::string& subject, const std::string& wrong) {
    if (!wrong.empty()) {
      found.push_back(subject + ": " + wrong);
    }
  };
  for (const Answer& answer : history.answers) {
    report(answer.source, check_answer(history, answer));
  }
  report("counter", check_count(history, Target::counter, history.counter));
  report("feed", check_count(history, Target::feed, history.feed_length));
  return found;
}

}  // namespace riffle::faults
