#pragma once

#include <optional>
#include <span>

#include "arguments.h"
#include "command.h"

namespace riffle::cli {

struct Invocation {
  const Command* command = nullptr;
  Arguments arguments;  // With the settings' flags, which may stand before or after the command.
};

// Returns nothing if it has printed the help or the version. Wrong usage throws `invalid_request`.
std::optional<Invocation> parse_command_line(std::span<const char* const> words,
                                             std::span<const Command> commands);

}  // namespace riffle::cli
