#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "command.h"
#include "command_line.h"
#include "settings.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

ExitStatus exit_status_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_request:
    case ErrorCode::invalid_filter:
    case ErrorCode::invalid_cursor:
    case ErrorCode::invalid_schema:
    case ErrorCode::invalid_record:
    case ErrorCode::invalid_setting:
    case ErrorCode::limit_exceeded:
    case ErrorCode::unknown_collection:
      return ExitStatus::wrong_input;
    default:
      return ExitStatus::failure;
  }
}

ExitStatus run_program(std::span<const char* const> words) {
  const std::vector<Command> commands = all_commands();
  std::optional<Invocation> invocation;
  try {
    invocation = parse_command_line(words, commands);
    if (!invocation) {
      return ExitStatus::success;
    }
    Session session(load_settings(invocation->arguments));
    return invocation->command->run(invocation->arguments, session);
  } catch (const Error& error) {
    tell(error.what());
    if (const std::optional<size_t> position = error.position(); position && invocation) {
      const Arguments& arguments = invocation->arguments;
      point_into(arguments.find("FILTER").value_or(arguments.text("--filter")), *position);
    }
    return exit_status_for(error.code());
  } catch (const std::exception& error) {
    tell(error.what());
    return ExitStatus::failure;
  }
}

}  // namespace
}  // namespace riffle::cli

int main(int count, char** words) {
  return static_cast<int>(riffle::cli::run_program({words + 1, words + count}));
}
