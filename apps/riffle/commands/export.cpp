#include "commands/commands.h"
#include "io/export_writer.h"
#include "shared_parameters.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

ExitStatus run_export(const Arguments& arguments, Session& session) {
  using io::ExportFormat;
  const std::optional<ExportFormat> format = arguments.choice<ExportFormat>(
      "--format", {{"jsonl", ExportFormat::json_lines}, {"csv", ExportFormat::csv}});
  io::ExportWriter writer(session.client().collection(arguments.text("NAME")),
                          read_query(arguments), format.value_or(ExportFormat::json_lines));
  for (std::string piece; writer.append_next(piece); piece.clear()) {
    print(piece);
  }
  return ExitStatus::success;
}

}  // namespace

Command export_command() {
  const Parameter format{"--format", "FORMAT",
                         "jsonl, the default, loses nothing; csv is for spreadsheets"};
  return {"export", "Prints every matching record",
          joined({{kCollection}, selection_parameters(), {format}}),
          "riffle export users 'score > 50' --sort name --format csv > best.csv", run_export};
}

}  // namespace riffle::cli
