#include "faults/witness.h"

#include <fmt/core.h>

#include <utility>

namespace riffle::faults {
namespace {

// Far past any timeout in this suite.
constexpr std::chrono::seconds kHangLimit(45);

constexpr uint64_t kFeedCap = 10'000;

// With a team alone, a view can answer it.
Query query_for(const Question& question) {
  Query query{.filter = "team = $team? AND score >= $least? AND note CONTAINS $word?",
              .sort = question.descending ? "-score" : "score",
              .limit = question.limit,
              .offset = question.offset,
              .explain = true};
  if (question.team) {
    query.params["team"] = *question.team;
  }
  if (question.min_score > 0) {
    query.params["least"] = question.min_score;
    query.params["word"] = "note";
  }
  return query;
}

void fill_in(Answer& answer, const Collection& items) {
  const Question& question = answer.question;
  if (question.id) {
    answer.source = "get";
    if (const std::optional<Record> record = items.get(*question.id)) {
      answer.items = {record->json};
      answer.total = 1;
    }
  } else if (question.is_export) {
    answer.source = "export";
    Export records = items.export_records(query_for(question));
    for (auto batch = records.next(); !batch.empty(); batch = records.next()) {
      answer.items.insert(answer.items.end(), batch.begin(), batch.end());
    }
  } else {
    Page page = items.query(query_for(question));
    answer.source = page.explain.value_or(Explanation()).source;
    answer.items = std::move(page.items);
    answer.total = page.total;
  }
}

Feed feed_of(const Witness::Party& party, int round) {
  return party.client.feed(fmt::format("events{}", round));
}

}  // namespace

Witness::Witness(std::vector<uint64_t> initial, int round)
    : round_(round), history_{.initial = std::move(initial)} {}

bool Witness::put(const Party& party, const std::vector<Item>& items) {
  std::vector<std::string> records;
  records.reserve(items.size());
  for (const Item& item : items) {
    records.push_back(item.json());
  }
  return write(party, Write::Target::record, items, [&] {
    const Collection collection = party.client.collection("items");
    if (records.size() == 1) {
      collection.put(records[0]);
    } else if (collection.put_many(records).written != records.size()) {
      throw Error(ErrorCode::internal, "a bulk write refused a valid record");
    }
  });
}

// A removal that finds nothing to remove is only a reading.
bool Witness::remove(const Party& party, int id) {
  bool found = true;
  Span span;
  const Write::Outcome outcome =
      attempt([&] { found = party.client.collection("items").remove(id); }, span);
  if (found) {
    note({Write::Target::record, {id, 0}, span, outcome, party.waits_for_replica});
  } else {
    note(Answer{.question = {.id = id}, .span = span, .source = "remove"});
  }
  return outcome == Write::Outcome::acknowledged;
}

bool Witness::increment(const Party& party) {
  return write(party, Write::Target::counter, {Item()},
               [&] { party.client.collection("counters").increment(round_, R"({"count":1})"); });
}

bool Witness::append(const Party& party) {
  return write(party, Write::Target::feed, {Item()},
               [&] { feed_of(party, round_).append("{}", kFeedCap); });
}

bool Witness::ask(const Party& party, const Question& question) {
  Answer answer{.question = question};
  if (attempt([&] { fill_in(answer, party.client.collection("items")); }, answer.span) !=
      Write::Outcome::acknowledged) {
    return false;
  }
  note(std::move(answer));
  return true;
}

void Witness::read_counts(const Party& party) {
  const std::string counter =
      party.client.collection("counters").get(round_).value_or(Record()).json;
  const uint64_t feed_length = feed_of(party, round_).query().total;
  const std::lock_guard lock(mutex_);
  history_.counter = std::stoull(counter.substr(counter.rfind(':') + 1));
  history_.feed_length = feed_length;
}

bool Witness::write(const Party& party, Write::Target target, const std::vector<Item>& items,
                    const std::function<void()>& action) {
  Span span;
  const Write::Outcome outcome = attempt(action, span, items.size() > 1);
  for (const Item& item : items) {
    note({target, item, span, outcome, party.waits_for_replica});
  }
  return outcome == Write::Outcome::acknowledged;
}

Write::Outcome Witness::attempt(const std::function<void()>& action, Span& span, bool has_parts) {
  std::optional<Error> failure;
  span.began = Clock::now();
  try {
    action();
  } catch (const Error& error) {
    failure = error;
  }
  span.ended = Clock::now();

  const std::lock_guard lock(mutex_);
  if (span.ended - span.began > kHangLimit) {
    complaints_.emplace_back("a call outstayed its timeout");
  }
  if (!failure) {
    return Write::Outcome::acknowledged;
  }
  if (failure->code() == ErrorCode::outcome_unknown) {
    return Write::Outcome::unknown;
  }
  if (failure->code() != ErrorCode::unavailable && !tolerated_.contains(failure->code())) {
    complaints_.push_back(fmt::format("{}: {}", to_string(failure->code()), failure->what()));
  }
  const bool may_be_partial = has_parts && failure->code() != ErrorCode::unavailable;
  return may_be_partial ? Write::Outcome::unknown : Write::Outcome::refused;
}

void Witness::note(const Write& write) {
  const std::lock_guard lock(mutex_);
  history_.writes.push_back(write);
}

void Witness::note(const Rollback& rollback) {
  const std::lock_guard lock(mutex_);
  history_.rollback = rollback;
}

void Witness::note(Answer answer) {
  const std::lock_guard lock(mutex_);
  history_.answers.push_back(std::move(answer));
}

void Witness::tolerate(std::set<ErrorCode> codes) {
  const std::lock_guard lock(mutex_);
  tolerated_ = std::move(codes);
}

History Witness::history() const {
  const std::lock_guard lock(mutex_);
  return history_;
}

std::vector<std::string> Witness::complaints() const {
  const std::lock_guard lock(mutex_);
  return complaints_;
}

}  // namespace riffle::faults
