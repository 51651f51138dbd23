#include "shared_parameters.h"

#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "io/file.h"
#include "io/text_reader.h"
#include "model/json.h"
#include "model/schema.h"
#include "model/text.h"
#include "page_text.h"
#include "query/filter_lexer.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

// The names of the params that follow an IN.
std::set<std::string> list_params(std::string_view filter) {
  std::set<std::string> names;
  try {
    FilterLexer lexer(filter);
    for (Token last, token = lexer.next(); token.kind != Token::Kind::end;
         last = std::exchange(token, lexer.next())) {
      if (last.kind == Token::Kind::word && equals_ignoring_ascii_case(last.text, "IN")) {
        names.insert(token.text);
      }
    }
  } catch (const Error&) {
    // The query reports what is wrong with the filter.
  }
  return names;
}

// A JSON array is a list. Anything else, such as [abc], is a string.
Param param_of(const std::string& value) {
  if (!value.starts_with('[')) {
    return value;
  }
  try {
    JsonParser parser;
    const std::string_view list = parser.parse(value, ErrorCode::invalid_request).source;
    return parse_query(R"({"params": {"list": )" + std::string(list) + "}}").params.at("list");
  } catch (const Error&) {
    return value;
  }
}

std::string read_text_file(const std::string& path) {
  std::string text = io::File::open(path).read_to_end();
  if (text.starts_with(io::kByteOrderMark)) {
    text.erase(0, io::kByteOrderMark.size());
  }
  return text;
}

}  // namespace

Params read_param_flags(const Arguments& arguments, std::string_view filter) {
  std::map<std::string, std::vector<std::string>> values;
  for (const std::string& pair : arguments.all(kParam.name)) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      refuse_usage("--param takes K=V, not " + excerpt(pair));
    }
    values[pair.substr(0, equals)].push_back(pair.substr(equals + 1));
  }
  const std::set<std::string> lists = list_params(filter);
  Params params;
  for (const auto& [name, list] : values) {
    if (list.size() > 1) {
      params[name] = list;
    } else {
      params[name] = lists.contains(name) ? param_of(list.front()) : Param(list.front());
    }
  }
  return params;
}

std::vector<Parameter> selection_parameters() {
  return {{"FILTER", "", "Such as: name CONTAINS $q AND age >= 18. Without one, every record"},
          kParam,
          {"--sort", "KEYS", "Such as -score,name, where - means descending. Default: by id"},
          {"--fields", "A,B", "Only these members of each record"}};
}

std::vector<Parameter> paging_parameters() {
  return {{"--limit", "N", "Items on a page, from 0 to 1000. Default: 20"},
          {"--page", "N", "Which page, from 1"},
          {"--offset", "N", "Skip this many items"},
          {"--after", "CURSOR", "The items after an earlier page's end"},
          {"--before", "CURSOR", "The items before an earlier page's start"},
          {"--json", "", "Print the response as JSON, in place of a table"}};
}

Query read_query(const Arguments& arguments) {
  Query query{.filter = arguments.text("FILTER"),
              .params = read_param_flags(arguments, arguments.text("FILTER")),
              .sort = arguments.text("--sort"),
              .limit = arguments.count("--limit").value_or(Query().limit),
              .page = arguments.count("--page"),
              .offset = arguments.count("--offset"),
              .after = arguments.find("--after"),
              .before = arguments.find("--before")};
  if (const std::optional<std::string> list = arguments.find("--fields")) {
    std::vector<std::string>& fields = query.fields.emplace();
    std::istringstream names(*list);
    for (std::string name; std::getline(names, name, ',');) {
      fields.emplace_back(trimmed(name));
    }
  }
  return query;
}

void print_page(const Page& page, const Arguments& arguments) {
  print(arguments.has("--json") ? to_json(page) + '\n' : page_text(page));
}

Precondition read_precondition(const Arguments& arguments) {
  return {.version = arguments.find(kIfVersion.name)};
}

void print_record(const Record& record, const Arguments& arguments) {
  if (record.is_stale) {
    return print_line("stale: 1");
  }
  if (!arguments.has(kWithVersion.name)) {
    return print_line(record.json);
  }
  std::string json;
  ObjectWriter writer(json);
  append_quoted(writer.member("id"), record.id.text());
  append_quoted(writer.member("version"), record.version);
  writer.member("record") += record.json;
  writer.close();
  print_line(json);
}

std::string read_json(const Arguments& arguments) {
  const std::string given = arguments.find("JSON").value_or("-");
  return given == "-" ? read_text_file(given) : given;
}

std::string read_schema(const Arguments& arguments) {
  if (arguments.has(kSchemaFile.name) == arguments.has(kSchemaPosition.name)) {
    refuse_usage("give one schema, as in --schema FILE");
  }
  const std::string given = arguments.text(kSchemaFile.name) + arguments.text(kSchemaPosition.name);
  return Schema::parse(trimmed(given).starts_with('{') ? given : read_text_file(given)).json();
}

std::vector<Parameter> joined(std::initializer_list<std::vector<Parameter>> groups) {
  std::vector<Parameter> all;
  for (const std::vector<Parameter>& group : groups) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

}  // namespace riffle::cli
