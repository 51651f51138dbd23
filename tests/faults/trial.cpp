#include "faults/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "faults/checker.h"
#include "support/redis_server.h"

namespace riffle::faults {
namespace {

constexpr std::string_view kFirstSchema = R"({"id": "id", "shards": 4,
  "fields": {"id": "int", "team": "int", "score": "int", "note": "text"},
  "views": [{"by": ["team"], "sort": "-score"}]})";

constexpr std::string_view kSecondSchema = R"({"id": "id", "shards": 4,
  "fields": {"id": "int", "stamp": "int", "note": "text", "score": "int", "team": "int"},
  "views": [{"sort": "score"}, {"by": ["team"], "sort": "score"}]})";

constexpr std::string_view kCounterSchema =
    R"({"id": "id", "shards": 1, "fields": {"id": "int", "count": "int"}})";

Witness::Party worker_party(const Trial::Setup& setup, Engine engine) {
  const bool waits = setup.has_replicas && engine == Engine::local;
  return {Client(setup.workers_url, {.engine = engine,
                                     .timeout = setup.workers_timeout,
                                     .wait_replicas = waits ? 1U : 0U,
                                     .log_bytes = Trial::kLogBytes}),
          waits};
}

// Most questions are among a few, so that they meet result sets and cached pages.
Question random_question(std::mt19937_64& random) {
  Question question{.descending = random() % 2 == 0, .offset = random() % 3 * 15, .limit = 25};
  switch (random() % 10) {
    case 0:
      return {.id = static_cast<int>(random() % Trial::kFirstSpareId)};
    case 1:
      return {.min_score = kScoreCount / 2, .is_export = true};
    case 2:
      return {};
    case 3:
    case 4:
      question.min_score = static_cast<int>(random() % kScoreCount);
      [[fallthrough]];
    case 5:
    case 6:
      question.team = static_cast<int>(random() % kTeamCount);
      return question;
    default:
      question.min_score = 10;
      return question;
  }
}

}  // namespace

Trial::Trial(const Setup& setup)
    : director_{Client(setup.url, {.log_bytes = kLogBytes})},
      parties_{worker_party(setup, Engine::redis), worker_party(setup, Engine::local)},
      random_(setup.seed) {
  load();
}

std::vector<std::string> Trial::run(const std::function<void()>& fault) {
  begin_history();
  start_workers();
  fault();
  await_recovery();
  workers_.clear();
  witness_->read_counts(director_);
  audit();
  return std::exchange(findings_, {});
}

void Trial::start_over(const std::function<void()>& mend) {
  workers_.clear();
  mend();
  const std::vector<std::string> names = director_.client.list();
  if (std::find(names.begin(), names.end(), "items") != names.end()) {
    audit();
  } else {
    judge();
    load();
  }
  begin_history();
  start_workers();
}

void Trial::load() {
  stamps_.clear();
  std::vector<std::string> records;
  for (int id = 0; id < kIdCount; ++id) {
    stamps_.push_back(++last_stamp_);
    records.push_back(Item{id, stamps_.back()}.json());
  }
  director_.client.create("items", kFirstSchema).put_many(records);
}

void Trial::begin_history() {
  witness_.emplace(stamps_, ++round_);
  director_.client.create("counters", kCounterSchema).put_at(round_, R"({"count":0})");
}

void Trial::start_workers() {
  for (size_t i = 0; i < parties_.size(); ++i) {
    workers_.emplace_back([this, i, random = std::mt19937_64(random_())]() mutable {
      return write_something(i, random);
    });
    workers_.emplace_back([this, i, random = std::mt19937_64(random_())]() mutable {
      return witness_->ask(parties_[i], random_question(random));
    });
  }
  await_recovery();
}

// Each writer has ids of its own, so that the order of the writes to a record is known.
bool Trial::write_something(size_t writer, std::mt19937_64& random) {
  const Witness::Party& party = parties_[writer];
  constexpr int kOwnIds = kFirstSpareId / 2;
  constexpr int kBulkSize = 6;
  const int id = static_cast<int>(writer * kOwnIds + random() % (kOwnIds - kBulkSize + 1));
  std::vector<Item> items = {{id, ++last_stamp_}};
  switch (random() % 8) {
    case 0:
      return witness_->remove(party, id);
    case 1:
      return witness_->append(party);
    case 2:
    case 3:
      return witness_->increment(party);
    case 4:
    case 5:
      for (int i = 1; i < kBulkSize; ++i) {
        items.push_back({id + i, ++last_stamp_});
      }
      [[fallthrough]];
    default:
      return witness_->put(party, items);
  }
}

void Trial::judge() {
  const History history = witness_->history();
  for (const std::vector<std::string>& found : {witness_->complaints(), violations(history)}) {
    findings_.insert(findings_.end(), found.begin(), found.end());
  }
  constexpr std::array kOutcomes = {"writes acknowledged", "writes refused", "writes unknown"};
  for (const Write& write : history.writes) {
    ++tally_[kOutcomes[static_cast<size_t>(write.outcome)]];
  }
  for (const Answer& answer : history.answers) {
    ++tally_["answers from " + answer.source];
  }
}

// With nothing being written, what Redis holds must follow from the history. Then no doubt is left,
// and each engine must give exactly that.
void Trial::audit() {
  test::wait_until("the records can be read", [&] { return witness_->ask(director_, {}); });
  judge();
  stamps_.assign(kIdCount, 0);
  const History history = witness_->history();
  for (const std::string& json : history.answers.back().items) {
    const Item item = Item::parse(json).value_or(Item());
    stamps_[item.id] = item.stamp;
  }

  witness_.emplace(stamps_, round_);
  test::wait_until("the index is loaded", [&] {
    Span span;
    return witness_->attempt([&] { parties_[1].client.collection("items").load_index(); }, span) ==
           Write::Outcome::acknowledged;
  });
  for (const Witness::Party& party : parties_) {
    for (const Question& question : {Question{.descending = true}, Question{.min_score = 10},
                                     Question{.team = round_ % kTeamCount}}) {
      test::wait_until("a query is answered", [&] { return witness_->ask(party, question); });
    }
  }
  judge();
  for (const std::string& finding : items().verify()) {
    findings_.push_back("verify: " + finding);
  }
}

void Trial::await(uint64_t (Worker::*count)() const) {
  for (const Worker& worker : workers_) {
    const uint64_t goal = (worker.*count)() + 2;  // The first may have begun already.
    test::wait_until("a worker gets on", [&] { return (worker.*count)() >= goal; });
  }
}

void Trial::await_steps() {
  await(&Worker::steps);
}

void Trial::await_recovery() {
  await(&Worker::successes);
}

void Trial::expect_answers(bool succeed) {
  for (const Witness::Party& party : parties_) {
    const Question question{.min_score = static_cast<int>(random_below(kScoreCount))};
    if (succeed) {
      test::wait_until("a query is answered", [&] { return witness_->ask(party, question); });
    } else if (witness_->ask(party, question)) {
      findings_.emplace_back("a query was answered without the records");
    }
  }
}

std::vector<Item> Trial::spare_items() {
  uint64_t stamp = last_stamp_.fetch_add(kIdCount - kFirstSpareId);
  std::vector<Item> spare;
  for (int id = kFirstSpareId; id < kIdCount; ++id) {
    spare.push_back({id, ++stamp});
  }
  return spare;
}

std::string Trial::other_schema() const {
  const bool has_first = items().describe().schema.find("stamp") == std::string::npos;
  return std::string(has_first ? kSecondSchema : kFirstSchema);
}

}  // namespace riffle::faults
