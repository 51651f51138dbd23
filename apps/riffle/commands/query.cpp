#include "commands/commands.h"
#include "model/text.h"
#include "model/value.h"
#include "shared_parameters.h"

namespace riffle::cli {
namespace {

ExitStatus run_query(const Arguments& arguments, Session& session) {
  Query query = read_query(arguments);
  if (const std::optional<std::string> id = arguments.find("--around")) {
    query.around = *id;
  }
  for (const std::string& field : arguments.all("--facet")) {
    query.facets.push_back({field, arguments.count("--facet-limit").value_or(FacetRequest().limit),
                            arguments.has("--exclude-own")});
  }
  if (const std::optional<std::string> given = arguments.find("--max-staleness")) {
    const std::optional<double> seconds = parse_real(*given);
    if (!seconds) {
      refuse_usage("--max-staleness takes seconds, not " + excerpt(*given));
    }
    query.max_staleness = *seconds;
  }
  query.explain = arguments.has("--explain");

  const Collection collection = session.client().collection(arguments.text("NAME"));
  if (session.settings().engine == Engine::local) {
    collection.load_index();
  }
  print_page(collection.query(query), arguments);
  return ExitStatus::success;
}

}  // namespace

Command query_command() {
  const std::vector<Parameter> own = {
      {"--around", "ID", "The page that holds this record, and its position"},
      {"--facet", "FIELD", "Count the matches by this field's values", Parameter::Count::repeated},
      {"--facet-limit", "N", "Values for each facet. Default: 100"},
      {"--exclude-own", "", "Count each facet without the filter's conditions on its field"},
      {"--max-staleness", "S", "Allow an answer that is this many seconds old"},
      {"--explain", "", "Add the engine, the plan, the round trips and the time"}};
  return {"query", "Prints one page of the matching records, and their total",
          joined({{kCollection}, selection_parameters(), paging_parameters(), own}),
          "riffle query users 'name CONTAINS $q' --param q=ann --sort -score --facet city",
          run_query};
}

}  // namespace riffle::cli
