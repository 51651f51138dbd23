// Archives the oldest nine tenths of a table of users, and measures what that saves and costs.

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <exception>
#include <fstream>
#include <future>
#include <stdexcept>

#include "model/json.h"
#include "model/timestamp.h"
#include "model/value.h"
#include "report.h"
#include "riffle/riffle.h"
#include "sql/connection.h"
#include "support/redis_server.h"
#include "support/sql_server.h"

namespace riffle::bench {
namespace {

constexpr std::chrono::minutes kTimeout{2};
constexpr int64_t kDay = 86'400'000'000;

// The archive's table names its columns by their places here.
constexpr std::string_view kSchema = R"("id": "id",
  "fields": {"id": "int", "created_at": "timestamp", "city": "keyword", "name": "text",
             "score": "float", "gender": "keyword", "email": "text", "bio": "text", "age": "int",
             "tags": "keyword[]", "active": "bool"},
  "views": [{"sort": "-created_at"}, {"by": ["city"], "sort": "-created_at"}])";

sql::Bytes value_of(int64_t time) {
  sql::Bytes value;
  append_integer(value.data, time);
  return value;
}

std::string literal_of(int64_t time) {
  return value_to_json(Type::timestamp, value_of(time).data);
}

double megabytes(size_t bytes) {
  return static_cast<double>(bytes) / 1e6;
}

// The same page as Riffle is asked for it, and as SQL on the archive's table and indexes.
struct Question {
  std::string filter;
  std::string sort;
  uint64_t offset = 0;
  std::string where;
  std::string order;
  sql::Parameters values;
};

class ArchiveBench {
 public:
  ArchiveBench(const std::string& path, test::SqlProduct product)
      : server_(product), url_(server_.new_database()) {
    JsonParser parser;
    std::vector<int64_t> times;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line); records_.push_back(line)) {
      const Json& time = *parser.parse(line, ErrorCode::invalid_record).find("created_at");
      std::string value;
      append_value(value, Type::timestamp, {time.kind, time.text}, TimeZone());
      times.push_back(decode_integer(value));
    }
    std::ranges::sort(times);
    cutoff_ = times.at(times.size() * 9 / 10);
    middle_ = times[times.size() / 2];
  }

  bool run() {
    const double small_run = measure_run(load("small", records_.size() / 10));
    Client(redis_.url(), options(Engine::redis)).drop("small");
    const Collection users = load("users", records_.size());
    const double before = redis_memory();
    const double whole_run = measure_run(users);
    const double after = redis_memory();

    Report report;
    report.row(
        "Redis memory", fmt::format("{:.0f} MB", after), fmt::format("before, {:.0f} MB", before),
        fmt::format("down {:.1f}%", 100 - 100 * after / before), "down 80%", after <= before / 5);
    report.row("peak heap of the archive run", fmt::format("{:.1f} MB", whole_run),
               fmt::format("a tenth of the records, {:.1f} MB", small_run),
               fmt::format("{:.2f}x", whole_run / small_run), "1.5x", whole_run <= 1.5 * small_run);
    Client(redis_.url()).create("plain", fmt::format("{{{}}}", kSchema)).put_many(records_);
    prepare_database();
    for (const Engine engine : {Engine::local, Engine::redis}) {
      measure_queries(engine, report);
    }
    return report.all_met();
  }

 private:
  Options options(Engine engine) const {
    return {.engine = engine, .timeout = kTimeout, .archive_url = url_};
  }

  Collection load(std::string_view name, size_t count) const {
    const int64_t keep = std::time(nullptr) - cutoff_ / 1'000'000 + 600;
    Collection collection =
        Client(redis_.url(), options(Engine::redis))
            .create(name,
                    fmt::format(R"({{{}, "archive": {{"field": "created_at", "keep": "{}s"}}}})",
                                kSchema, keep));
    collection.put_many(std::span(records_).first(count));
    return collection;
  }

  double redis_memory() const { return megabytes(std::stoull(redis_.info("used_memory"))); }

  // Returns the most that the heap grew by.
  static double measure_run(const Collection& collection) {
    const auto heap = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
    const size_t at_start = heap();
    size_t peak = at_start;
    auto run = std::async(std::launch::async, [&] { return collection.archive(); });
    const double time = milliseconds_for([&] {
      while (run.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
        peak = std::max(peak, heap());
      }
    });
    fmt::print(stderr, "archived {} records in {:.1f} s\n", run.get(), time / 1000);
    return megabytes(peak - at_start);
  }

  // What the database would do by itself within minutes.
  void prepare_database() {
    database_ = sql::connect(sql::Url::parse(url_), kTimeout);
    const auto tables = database_->query(
        "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'riffle%records'");
    while (tables->next()) {
      table_ = *tables->cell(0);
    }
    is_postgres_ = database_->dialect() == sql::Dialect::postgres;
    database_->execute(is_postgres_ ? "VACUUM ANALYZE" : "ANALYZE TABLE " + table_);
  }

  void ask_database(const Question& question) const {
    const std::string from = fmt::format("FROM {} WHERE {}", table_, question.where);
    database_->execute("SELECT COUNT(*) " + from, question.values);
    database_->execute(fmt::format("SELECT record {} ORDER BY {} LIMIT 20 OFFSET {}", from,
                                   question.order, question.offset),
                       question.values);
  }

  void measure_queries(Engine engine, Report& report) {
    const std::string name = engine == Engine::local ? "local" : "redis";
    const Collection users = Client(redis_.url(), options(engine)).collection("users");
    const Collection plain = Client(redis_.url(), {.engine = engine}).collection("plain");
    users.load_index();
    plain.load_index();

    const auto hot_page = [&](const Collection& collection) -> Task {
      return [&](size_t turn) {
        const auto later = static_cast<int64_t>(turn);
        collection.query(
            {.filter = "city = '上海' AND created_at >= " + literal_of(cutoff_ + later),
             .sort = "-created_at"});
      };
    };
    const std::vector<double> hot = race(2000, {hot_page(users), hot_page(plain)});
    report.at_most(name + ": a page of the hot period", hot[0], "no archive", hot[1], 1.2);

    size_t repeats = 0;
    size_t backfilled = 0;
    for (size_t kind = 0; kind < std::size(kQuestions); ++kind) {
      const auto ask = [&](size_t turn) {
        const Question asked = question(kind, turn + (engine == Engine::local ? 0 : 100));
        return users.query({.filter = asked.filter, .sort = asked.sort, .offset = asked.offset});
      };
      const std::vector<double> first =
          race(kind < 2 ? 41 : 3, {ask, [&](size_t turn) { ask_database(question(kind, turn)); }});
      report.at_most(fmt::format("{}: {}", name, kQuestions[kind]), first[0], "straight to SQL",
                     first[1], 1.5);
      ++repeats;
      backfilled += ask(0).source == "backfill" ? 1 : 0;
    }
    report.row(name + ": the same pages again", fmt::format("{} asked SQL", repeats - backfilled),
               "", "", "none", backfilled == repeats);
  }

  static constexpr std::string_view kQuestions[] = {
      "an old month, page 3", "one city before a date, page 3", "the middle of the list by time",
      "a name by score, page 2"};

  // Each turn has another bound, so that no cache knows it.
  Question question(size_t kind, size_t turn) const {
    const int64_t end = (kind < 2 ? middle_ : cutoff_ + 999 * kDay) + static_cast<int64_t>(turn);
    Question asked{"created_at < " + literal_of(end),
                   "-created_at",
                   40,
                   "c1 < ?",
                   "c1 DESC, c0 DESC",
                   {value_of(end)}};
    const auto narrow = [&](const std::string& filter, const char* where, sql::Bytes value) {
      asked.filter += " AND " + filter;
      asked.where += fmt::format(" AND {}", where);
      asked.values.emplace_back(std::move(value));
    };
    if (kind == 0) {
      narrow("created_at >= " + literal_of(end - 30 * kDay), "c1 >= ?", value_of(end - 30 * kDay));
    } else if (kind == 1) {
      narrow("city = '上海'", "h2 = ?", {"上海"});
    } else if (kind == 2) {
      asked.offset = records_.size() / 2;
    } else {
      narrow("name CONTAINS '伟'", "c3 LIKE ?", {"%伟%"});
      asked.sort = "-score";
      asked.order = is_postgres_ ? "c4 DESC NULLS LAST, c0 DESC" : "c4 DESC, c0 DESC";
      asked.offset = 20;
    }
    return asked;
  }

  test::SqlServer server_;
  const std::string url_;
  const test::RedisServer redis_;
  std::vector<std::string> records_;
  int64_t cutoff_ = 0;
  int64_t middle_ = 0;
  std::unique_ptr<sql::Connection> database_;
  bool is_postgres_ = false;
  std::string table_;
};

}  // namespace
}  // namespace riffle::bench

int main(int argc, char** argv) try {
  for (const riffle::test::SqlProduct product : riffle::test::kSqlProducts) {
    if (argc == 3 && argv[2] == name_of(product)) {
      return riffle::bench::ArchiveBench(argv[1], product).run() ? 0 : 1;
    }
  }
  fmt::print(stderr,
             "usage: archive_bench USERS.jsonl postgres|mariadb|mysql\n"
             "Exits with 1 if a target is missed.\n");
  return 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
