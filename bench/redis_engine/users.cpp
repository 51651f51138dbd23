#include <algorithm>
#include <fstream>
#include <random>
#include <span>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>

#include "measures.h"
#include "model/json.h"
#include "model/text.h"
#include "raw_redis.h"
#include "riffle/riffle.h"

namespace riffle::bench {
namespace {

constexpr std::string_view kSchema = R"({"id": "id",
  "fields": {"id": "int", "name": "text", "gender": "keyword", "city": "keyword", "email": "text",
             "bio": "text", "age": "int", "score": "float", "created_at": "timestamp",
             "tags": "keyword[]", "active": "bool"},
  "views": [{"sort": "-created_at"}, {"by": ["city"], "sort": "-score"}]})";

constexpr std::string_view kRawPage = "raw sorted set";

// One filter, for Riffle and as the recipe's pattern for id:name:gender:city:email:score.
struct Search {
  Query query;
  std::string pattern;
};

class UsersBench {
 public:
  UsersBench(const std::string& path, const test::RedisServer& server, Report& report)
      : report_(report),
        raw_(server.port()),
        client_(server.url(), {.page_cache_bytes = 0}),
        users_(client_.create("users", kSchema)) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
      records_.push_back(line);
    }
    if (records_.empty()) {
      throw std::runtime_error("there are no records in " + path);
    }
  }

  void run() {
    load_peers();
    raw_.call({"CONFIG", "SET", "slowlog-log-slower-than", "500"});
    raw_.call({"CONFIG", "SET", "slowlog-max-len", "1000000"});
    raw_.call({"SLOWLOG", "RESET"});
    users_.put_many(records_);
    report_longest_command("longest command of the import");
    measure_pages("view", {.sort = "-created_at"});
    measure_pages(
        "view by city",
        {.filter = "city = $city", .params = {{"city", field(0, "city")}}, .sort = "-score"});
    measure_pages("result set", half_of_all());
    measure_paging_during_writes();
    measure_writes();
    measure_new_filters();
    report_longest_command("longest command of the queries and writes");
  }

 private:
  std::string field(size_t record, std::string_view name) {
    return std::string(parser_.parse(records_[record], ErrorCode::internal).find(name)->text);
  }

  Query half_of_all() {
    return {
        .filter = "gender = $gender", .params = {{"gender", field(0, "gender")}}, .sort = "-score"};
  }

  void load_peers() {
    constexpr size_t kBatch = 500;
    for (size_t first = 0; first < records_.size(); first += kBatch) {
      RawRedis::Words by_id{"HSET", "raw:records"};
      RawRedis::Words sorted{"ZADD", "raw:sorted"};
      RawRedis::Words packed{"HSET", "recipe"};
      for (const std::string& record :
           std::span(records_).subspan(first, std::min(kBatch, records_.size() - first))) {
        const Json& json = parser_.parse(record, ErrorCode::internal);
        const auto text = [&](std::string_view name) { return std::string(json.find(name)->text); };
        by_id.insert(by_id.end(), {text("id"), record});
        sorted.insert(sorted.end(), {text("score"), text("id")});
        packed.push_back(fmt::format("{}:{}:{}:{}:{}:{}", text("id"), text("name"), text("gender"),
                                     text("city"), text("email"), text("score")));
        packed.push_back(record);
      }
      for (const RawRedis::Words& command : {by_id, sorted, packed}) {
        raw_.call(command);
      }
    }
  }

  // Until it is answered without a scan.
  Page settle(Query query) const {
    query.explain = true;
    users_.query(query);
    Page page = users_.query(query);
    if (page.explain->source == "scan") {
      throw std::runtime_error("no result set was kept for " + query.filter);
    }
    return page;
  }

  void measure_pages(std::string_view source, const Query& query) {
    constexpr size_t kTurns = 1000;
    const uint64_t total = settle(query).total;
    const uint64_t pages = std::min<uint64_t>(total / 20, kTurns);
    const auto at = [&](uint64_t offset) {
      Query paged = query;
      paged.offset = offset;
      users_.query(paged);
    };
    Query walk = query;
    const auto raw_at = [&](uint64_t offset) { raw_.page("raw:sorted", "raw:records", offset); };
    const std::vector<double> ends =
        race(kTurns, {[&](size_t) { at(0); }, [&](size_t) { raw_at(0); },
                      [&](size_t) { at((total - 1) / 20 * 20); }});
    const std::vector<double> walks =
        race(pages, {[&](size_t) { walk.after = users_.query(walk).end_cursor; },
                     [&](size_t turn) { raw_at(20 * turn); }});
    const std::vector<double> deep = race(kTurns, {[&](size_t) { at(random_() % total); }});
    report_.at_most(fmt::format("{}: first page", source), ends[0], kRawPage, ends[1], 2);
    report_.at_most(fmt::format("{}: next page by cursor", source), walks[0], kRawPage, walks[1],
                    2);
    report_.at_most(fmt::format("{}: last page", source), ends[2], "first page", ends[0], 3);
    report_.under(fmt::format("{}: page at a random offset", source), deep[0], 1);
  }

  // A record with a new score.
  std::string changed_record(std::mt19937_64& random) const {
    std::string record = records_[random() % records_.size()];
    return record.insert(record.find("\"score\":") + 8, std::to_string(1 + random() % 9));
  }

  void measure_paging_during_writes() {
    Query query = half_of_all();
    settle(query);
    const uint64_t scans_before = client_.stats().at(0).scans;
    std::vector<double> times;
    {
      const std::jthread writer([&](const std::stop_token& stop) {
        std::mt19937_64 random(2);
        for (auto due = std::chrono::steady_clock::now(); !stop.stop_requested();) {
          users_.put(changed_record(random));
          std::this_thread::sleep_until(due += std::chrono::milliseconds(1));
        }
      });
      for (double spent = 0; spent < 3000; spent += times.back()) {
        times.push_back(milliseconds_for([&] { query.after = users_.query(query).end_cursor; }));
      }
    }
    const uint64_t scans = client_.stats().at(0).scans - scans_before;
    report_.row("paging a result set during 1,000 writes a second",
                fmt::format("{:.3f} ms, {} scans", median(times), scans), "", "", "no rescan",
                scans == 0);
  }

  void delete_result_sets() {
    for (const std::string& key : strings_in(*raw_.call({"KEYS", "*}:set*"}))) {
      raw_.call({"UNLINK", key});
    }
  }

  // The two states cannot take turns write by write, so each write is set against a raw one.
  void measure_writes() {
    const auto time_writes = [&] {
      return race(2000, {[&](size_t) { users_.put(changed_record(random_)); },
                         [&](size_t) {
                           raw_.call({"HSET", "raw:other", "0", records_[0]});
                         }});
    };
    std::vector<double> without;
    std::vector<double> ratios;
    for (int round = 0; round < 5; ++round) {
      delete_result_sets();
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      const std::vector<double> none = time_writes();
      for (size_t set = 0; set < 100; ++set) {
        const std::string day = field(random_() % records_.size(), "created_at").substr(0, 10);
        settle({.filter = fmt::format("created_at BETWEEN '{0}' AND '{0} 23:59' AND id != {1}", day,
                                      set)});
      }
      const std::vector<double> live = time_writes();
      without.push_back(none[0]);
      ratios.push_back((live[0] / live[1]) / (none[0] / none[1]));
    }
    report_.at_most("a write while 100 result sets are live", median(without) * median(ratios),
                    "none live", median(without), 1.05);
  }

  // HSCAN MATCH into a sorted set, and a page of that. Returns the total.
  uint64_t ask_recipe(const std::string& pattern) {
    std::string cursor = "0";
    do {
      const RawRedis::Reply step =
          raw_.call({"HSCAN", "recipe", cursor, "MATCH", pattern, "COUNT", "1000"});
      cursor = step->element[0]->str;
      const RawRedis::Words pairs = strings_in(*step->element[1]);
      RawRedis::Words add{"ZADD", pattern};
      for (size_t index = 0; index < pairs.size(); index += 2) {
        add.insert(add.end(), {pairs[index].substr(pairs[index].rfind(':') + 1), pairs[index]});
      }
      if (!pairs.empty()) {
        raw_.call(add);
      }
    } while (cursor != "0");
    raw_.page(pattern, "recipe", 0);
    return static_cast<uint64_t>(raw_.call({"ZCARD", pattern})->integer);
  }

  // Each search is made from another record, so its values are as common as the table's are.
  void measure_searches(std::string_view measure, double target,
                        const std::function<Search(size_t record)>& search_like) {
    std::vector<Search> searches;
    while (searches.size() < 9) {
      Search search = search_like(random_() % records_.size());
      if (std::ranges::find(searches, search.pattern, &Search::pattern) == searches.end()) {
        searches.push_back(std::move(search));
      }
    }
    uint64_t total = 0;
    const auto check_recipe = [&](size_t turn) {
      if (ask_recipe(searches[turn].pattern) != total) {
        throw std::runtime_error("the totals differ for " + searches[turn].pattern);
      }
    };
    const std::vector<double> times = race(
        searches.size(),
        {[&](size_t turn) { total = users_.query(searches[turn].query).total; }, check_recipe});
    report_.faster(measure, times[0], "recipe", times[1], target);
  }

  void measure_new_filters() {
    measure_searches("new filter that a view narrows: city and name prefix", 5, [&](size_t record) {
      const std::string name = field(record, "name");
      std::string_view rest = name;
      take_code_point(rest);
      const std::string initial = name.substr(0, name.size() - rest.size());
      const std::string city = field(record, "city");
      return Search{{.filter = "name STARTS WITH $initial AND city = $city",
                     .params = {{"initial", initial}, {"city", city}},
                     .sort = "-score"},
                    fmt::format("*:{}*:*:{}:*:*", initial, city)};
    });
    measure_searches("new filter: part of an email", 2, [&](size_t record) {
      const std::string email = field(record, "email");
      const std::string part = email.substr(0, email.find('.') + 3);
      return Search{
          {.filter = "email CONTAINS $part", .params = {{"part", part}}, .sort = "-score"},
          fmt::format("*:*:*:*:*{}*:*", part)};
    });
    measure_searches("new filter: end of an email", 2, [&](size_t record) {
      const std::string email = field(record, "email");
      const std::string end = email.substr(email.find('@') - 2);
      return Search{{.filter = "email ENDS WITH $end", .params = {{"end", end}}, .sort = "-score"},
                    fmt::format("*:*:*:*:*{}:*", end)};
    });
  }

  // Of Riffle's, since the last call.
  void report_longest_command(std::string_view measure) {
    const RawRedis::Reply log = raw_.call({"SLOWLOG", "GET", "1000000"});
    int64_t microseconds = 0;
    for (const redisReply* entry : std::span(log->element, log->elements)) {
      const RawRedis::Words words = strings_in(*entry->element[3]);
      if (words[0] == "EXEC" || std::ranges::any_of(words, [](const std::string& word) {
            return word.starts_with("riffle:");
          })) {
        microseconds = std::max<int64_t>(microseconds, entry->element[2]->integer);
      }
    }
    raw_.call({"SLOWLOG", "RESET"});
    report_.under(measure, static_cast<double>(microseconds) / 1000, 10);
  }

  Report& report_;
  RawRedis raw_;
  Client client_;
  Collection users_;
  std::vector<std::string> records_;
  JsonParser parser_;
  std::mt19937_64 random_{1};
};

}  // namespace

void measure_users(const std::string& path, const test::RedisServer& server, Report& report) {
  UsersBench(path, server, report).run();
}

}  // namespace riffle::bench
