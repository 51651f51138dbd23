#include <fmt/core.h>

#include <chrono>

#include "commands/commands.h"
#include "commands/import_modes.h"
#include "display_text.h"
#include "io/file_source.h"
#include "io/hash_source.h"
#include "io/importer.h"
#include "io/sql_source.h"
#include "model/text.h"
#include "model/value.h"
#include "shared_parameters.h"
#include "sql/url.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

io::Notation read_notation(const Arguments& arguments) {
  using io::DateOrder;
  using io::DecimalMark;
  io::Notation notation;
  notation.decimal_mark = arguments
                              .choice<DecimalMark>("--decimal", {{"point", DecimalMark::point},
                                                                 {"comma", DecimalMark::comma}})
                              .value_or(DecimalMark::unknown);
  notation.date_order = arguments
                            .choice<DateOrder>("--date-order", {{"dmy", DateOrder::day_first},
                                                                {"mdy", DateOrder::month_first}})
                            .value_or(DateOrder::unknown);
  notation.list_separator = arguments.find("--list-separator").value_or(notation.list_separator);
  if (notation.list_separator.empty()) {
    refuse_usage("--list-separator cannot be empty");
  }
  return notation;
}

io::FileOptions read_file_options(const Arguments& arguments) {
  constexpr int64_t kMostColumns = 16384;
  using io::FileFormat;
  io::FileOptions options{
      .format = arguments.choice<FileFormat>("--format", {{"csv", FileFormat::table},
                                                          {"tsv", FileFormat::table},
                                                          {"json", FileFormat::json},
                                                          {"jsonl", FileFormat::json}}),
      .encoding = arguments.text("--encoding"),
      .header_line = arguments.count("--header-line"),
      .notation = read_notation(arguments)};
  const std::optional<std::string> delimiter = arguments.find("--delimiter");
  if (delimiter == "tab" || delimiter == "\\t" ||
      (!delimiter && arguments.find("--format") == "tsv")) {
    options.delimiter = '\t';
  } else if (delimiter) {
    if (delimiter->size() != 1) {
      refuse_usage("--delimiter takes one ASCII character, or tab");
    }
    options.delimiter = delimiter->front();
  }
  if (const std::optional<std::string> quotes = arguments.find("--quotes")) {
    if (quotes != "on" && quotes != "off") {
      refuse_usage("--quotes takes on or off");
    }
    options.quoting = quotes == "on" ? io::Quoting::on : io::Quoting::off;
  }
  for (const std::string& pair : arguments.all("--column")) {
    const size_t equals = pair.find('=');
    const int64_t position = parse_integer(pair.substr(0, equals)).value_or(0);
    if (equals == std::string::npos || position < 1 || position > kMostColumns) {
      refuse_usage("--column takes a position from 1 and a name, as in 3=price, not " +
                   excerpt(pair));
    }
    options.column_names[position] = pair.substr(equals + 1);
  }
  return options;
}

std::unique_ptr<io::RecordSource> open_source(const Arguments& arguments, Session& session,
                                              const io::Reporter& reporter) {
  const std::optional<std::string> source = arguments.find("SOURCE");
  const std::optional<std::string> table = arguments.find("--table");
  if (table.has_value() != sql::Url::is_sql(source.value_or(""))) {
    refuse_usage("--table and a SOURCE that starts with mysql:// or postgres:// need each other");
  }
  if (table) {
    return io::sql_source(*source, *table, session.settings().options.timeout, reporter);
  }
  if (const std::optional<std::string> pattern = arguments.find("--keys")) {
    return io::hash_source(source ? *source : session.url(), session.settings().options,
                           {*pattern, arguments.text("--key-field"), read_notation(arguments)},
                           reporter);
  }
  if (!source) {
    refuse_usage("SOURCE is required: a file, or - for standard input");
  }
  if (source->find("://") != std::string::npos) {
    refuse_usage("SOURCE is a URL, so --keys must say which hashes to import");
  }
  if (*source == "-" && arguments.find(kSchemaFile.name) == "-") {
    refuse_usage("the records and the schema cannot both come from standard input");
  }
  return io::file_source(io::File::open(*source), read_file_options(arguments), reporter);
}

ExitStatus run_import(const Arguments& arguments, Session& session) {
  const auto began = std::chrono::steady_clock::now();
  std::string_view activity = "inferring";
  const io::Reporter reporter{
      .notice = [](const std::string& message) { tell("note: " + message); },
      .refusal = [](const io::Place& place,
                    const std::string& cause) { tell(place.text() + ": " + cause); },
      .progress = [&](std::optional<double> fraction) { show_progress(activity, fraction); }};

  const bool checks = arguments.has("--check");
  const std::unique_ptr<io::RecordSource> source = open_source(arguments, session, reporter);
  io::TargetOptions options{.id = arguments.find("--id")};
  if (arguments.has(kSchemaFile.name)) {
    options.schema = read_schema(arguments);
  }
  const std::string name = arguments.text("NAME");
  // This throws if there is no such collection, which a check must not create.
  if (checks) {
    session.client().collection(name).describe();
  }
  const io::ImportTarget target =
      io::open_target(session.allow_creation().client(), name, *source, options);
  if (target.inferred_schema) {
    print_line(indented_json(*target.inferred_schema));
  }

  activity = "comparing";
  if (checks) {
    return run_check(*source, target.collection, reporter);
  }
  if (arguments.has("--replace")) {
    return run_replace(*source, target.collection, reporter);
  }

  activity = "importing";
  const io::ImportResult result = io::import_records(*source, target.collection, reporter);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - began;
  tell(fmt::format("imported {} record{} into {} in {:.1f} s{}{}", with_commas(result.written),
                   result.written == 1 ? "" : "s", name, time.count(),
                   result.stale > 0 ? ", skipped " + with_commas(result.stale) + " as stale" : "",
                   result.refused > 0 ? ", and refused " + with_commas(result.refused) : ""));
  if (result.refused == 0) {
    return ExitStatus::success;
  }
  if (result.written > 0 && Schema::parse(target.collection.describe().schema).adds_id()) {
    reporter.notice(name + " has no id, so importing this again would repeat what was written");
  }
  return ExitStatus::wrong_input;
}

}  // namespace

Command import_command() {
  return {
      "import",
      "Loads a file, a SQL table or Redis hashes, creating the collection if need be",
      {kCollection,
       {"SOURCE", "",
        "A CSV, TSV, JSON or JSON Lines file, or - for standard input. With --table, a mysql:// or "
        "postgres:// URL. With --keys, the URL of "
        "the Redis that has the hashes, if that is another"},
       kSchemaFile,
       {"--id", "FIELD", "The id of an inferred schema"},
       {"--table", "TABLE", "The table or view to import, as TABLE or SCHEMA.TABLE"},
       {"--replace", "", "Make the collection equal to the source, writing only the differences"},
       {"--check", "", "Only list the differences, and exit with 1 if there are any"},
       {"--format", "FORMAT", "csv, tsv, json or jsonl. Default: by the file's name and start"},
       {"--encoding", "NAME", "Such as GBK or UTF-16; any that iconv knows. Default: UTF-8"},
       {"--delimiter", "C", "Between a row's cells: one character, or tab"},
       {"--quotes", "on|off", "off reads a quote as an ordinary character, as in plain TSV"},
       {"--header-line", "N", "The line of the header; 0 if there is none"},
       {"--column", "N=NAME", "Names a column, by its position from 1", Parameter::Count::repeated},
       {"--decimal", "MARK", "point reads 1,234.5 and comma reads 1.234,5"},
       {"--date-order", "ORDER", "dmy reads 31/01/2026 and mdy reads 1/31/2026"},
       {"--list-separator", "S", "Between the values in a list field's cell. Default: a comma"},
       {"--keys", "PATTERN", "Import the hashes whose keys match, and leave them as they are"},
       {"--key-field", "NAME", "With --keys: keep each key's name in this field"}},
      "riffle import users users.csv",
      run_import};
}

}  // namespace riffle::cli
