#pragma once

#include <string_view>
#include <vector>

#include "arguments.h"
#include "session.h"

namespace riffle::cli {

enum class ExitStatus { success = 0, failure = 1, wrong_input = 2 };

struct Parameter {
  enum class Count { optional, required, repeated };

  std::string_view name;         // "--flag", or in capitals for one that is given by position.
  std::string_view placeholder;  // For a flag's value. A flag without one takes no value.
  std::string_view help;
  Count count = Count::optional;

  bool is_flag() const { return name.starts_with('-'); }
};

// One command as plain data, from which come its parser, its help, the man page and completion.
struct Command {
  std::string_view name;
  std::string_view summary;
  std::vector<Parameter> parameters;
  std::string_view example;  // Empty for a command that is Riffle's own business, and not listed.
  ExitStatus (*run)(const Arguments& arguments, Session& session);
};

// In the order in which help lists them.
std::vector<Command> all_commands();

}  // namespace riffle::cli
