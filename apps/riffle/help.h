#pragma once

#include <span>
#include <string>

#include "command.h"

namespace riffle::cli {

std::string program_help(std::span<const Command> commands);
std::string command_help(const Command& command);

// "riffle query NAME [FILTER] [OPTIONS]".
std::string synopsis(const Command& command);

// "--sort KEYS".
std::string usage(const Parameter& parameter);

}  // namespace riffle::cli
