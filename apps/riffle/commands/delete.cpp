#include "commands/commands.h"
#include "display_text.h"
#include "shared_parameters.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

ExitStatus run_delete(const Arguments& arguments, Session& session) {
  const std::vector<std::string> words = arguments.all("ID");
  const std::vector<Id> ids(words.begin(), words.end());
  const std::optional<std::string> filter = arguments.find("--filter");
  if (ids.empty() != filter.has_value()) {
    refuse_usage("give either ids or --filter");
  }
  if (arguments.has(kIfVersion.name) && ids.size() != 1) {
    refuse_usage("--if-version takes one id");
  }
  const std::optional<std::string> source_version = arguments.find("--source-version");
  if (source_version && filter) {
    refuse_usage("--source-version takes ids, not --filter");
  }

  const Collection collection = session.client().collection(arguments.text("NAME"));
  if (source_version) {
    const WriteResult result =
        collection.remove_as_of(ids, *source_version, read_precondition(arguments));
    print_line("deleted: " + with_commas(result.written));
    print_line("stale: " + with_commas(result.stale));
    return ExitStatus::success;
  }
  uint64_t deleted = 0;
  if (filter) {
    deleted = collection.remove_matching(*filter, read_param_flags(arguments, *filter));
  } else if (ids.size() == 1) {
    deleted = collection.remove(ids.front(), read_precondition(arguments)) ? 1 : 0;
  } else {
    deleted = collection.remove_many(ids);
  }
  print_line("deleted: " + with_commas(deleted));
  return ExitStatus::success;
}

}  // namespace

Command delete_command() {
  return {"delete",
          "Deletes records by id or by filter, and prints how many",
          {kCollection,
           {"ID", "", "The records' ids", Parameter::Count::repeated},
           {"--filter", "FILTER", "Delete every match. It may be neither empty nor have a $param?"},
           kParam,
           kIfVersion,
           {"--source-version", "VALUE", "The delete's value of the schema's version field"}},
          "riffle delete users --filter 'score < 10'",
          run_delete};
}

}  // namespace riffle::cli
