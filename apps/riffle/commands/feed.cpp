#include "commands/commands.h"
#include "shared_parameters.h"

namespace riffle::cli {
namespace {

ExitStatus run_feed(const Arguments& arguments, Session& session) {
  const bool appends = arguments.has("JSON");
  if (appends && arguments.has("--drop")) {
    refuse_usage("give either a value or --drop");
  }
  if (!appends && arguments.has("--cap")) {
    refuse_usage("--cap goes with a value to append");
  }
  if (appends) {
    session.allow_creation();
  }

  const Feed feed = session.client().feed(arguments.text("NAME"));
  if (appends) {
    feed.append(read_json(arguments), arguments.count("--cap"));
  } else if (arguments.has("--drop")) {
    feed.drop();
  } else {
    print_page(feed.query(read_query(arguments)), arguments);
  }
  return ExitStatus::success;
}

}  // namespace

Command feed_command() {
  const std::vector<Parameter> own = {
      {"NAME", "", "The feed", Parameter::Count::required},
      {"JSON", "", "A value to append, or - for standard input. Without one, prints a page"},
      {"--cap", "N", "From this append on, keep only the newest N. At first: 1000"},
      {"--drop", "", "Delete the feed"}};
  return {"feed", "Appends to a capped list, or pages through it, newest first",
          joined({own, paging_parameters()}),
          R"(riffle feed news '{"text": "Ann joined"}' && riffle feed news --limit 5)", run_feed};
}

}  // namespace riffle::cli
