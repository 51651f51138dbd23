#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "commands/commands.h"
#include "demo_data.h"
#include "display_text.h"
#include "page_text.h"
#include "service.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

constexpr std::string_view kDemoName = "demo_people";

void load_demo_records(const Collection& people, uint64_t count) {
  constexpr size_t kBatch = 20'000;
  std::vector<std::string> batch;
  for (uint64_t id = 1; id <= count; ++id) {
    batch.push_back(demo_record(id));
    if (batch.size() < kBatch && id < count) {
      continue;
    }
    people.put_many(batch);
    batch.clear();
    show_progress("loading", static_cast<double>(id) / static_cast<double>(count));
  }
}

void show_demo_query(const Collection& people, Query query) {
  query.limit = 5;
  std::string command = fmt::format("$ riffle query {} '{}' --sort {} --limit {}", kDemoName,
                                    query.filter, query.sort, query.limit);
  if (query.page) {
    command += fmt::format(" --page {}", *query.page);
  }
  for (const FacetRequest& facet : query.facets) {
    command += " --facet " + facet.field;
  }

  const auto began = std::chrono::steady_clock::now();
  Page page = people.query(query);
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - began;
  page.end_cursor.reset();
  print(fmt::format("\n{}\n{}time: {:.2f} ms\n", command, page_text(page), time.count()));
}

ExitStatus run_demo(const Arguments& arguments, Session& session) {
  const uint64_t count = arguments.count("--records").value_or(200'000);
  const Client client = session.allow_creation().client(Engine::local);
  const Collection people = client.create(kDemoName, kDemoSchema);
  if (people.describe().count < count) {
    load_demo_records(people, count);
  }
  if (session.settings().engine != Engine::redis) {
    people.load_index();
  }
  print(fmt::format("{} holds {} invented people.\n", kDemoName,
                    with_commas(people.describe().count)));

  show_demo_query(
      people, {.filter = R"(name CONTAINS "山" AND city IN ("上海", "北京"))", .sort = "-score"});
  show_demo_query(people, {.filter = R"(name GLOB "*ann*" AND age BETWEEN 25 AND 35)",
                           .sort = "-joined,name",
                           .facets = {{.field = "tags"}}});
  show_demo_query(people, {.filter = R"(NOT tags = "vip")",
                           .sort = "-score",
                           .page = std::max<uint64_t>(count / 10, 1)});
  if (terminal_width()) {
    print("\nOpen the console in a browser. Ctrl-C ends the demo.\n");
    serve_until_stopped(client, session.settings());
  }
  return ExitStatus::success;
}

}  // namespace

Command demo_command() {
  return {"demo",
          "Loads sample data and shows some queries; at a terminal, then serves the console",
          {{"--records", "N", "How many. Default: 200000"}},
          "riffle demo --records 5000",
          run_demo};
}

}  // namespace riffle::cli
