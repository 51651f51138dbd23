#include "help.h"

#include <fmt/core.h>

#include "setting_table.h"

namespace riffle::cli {
namespace {

// A term and its meaning in two columns, wrapped between words.
std::string help_entry(std::string_view term, std::string_view meaning, size_t indent) {
  constexpr size_t kWidth = 100;
  std::string text;
  std::string line = fmt::format("  {:<{}}", term, indent - 3);
  while (!meaning.empty()) {
    const std::string_view word = meaning.substr(0, meaning.find(' '));
    meaning.remove_prefix(std::min(word.size() + 1, meaning.size()));
    if (line.size() + 1 + word.size() > kWidth) {
      text += line + '\n';
      line.assign(indent - 1, ' ');
    }
    line.append(" ").append(word);
  }
  return text + line + '\n';
}

}  // namespace

std::string program_help(std::span<const Command> commands) {
  constexpr size_t kIndent = 36;
  std::string text =
      "Filtered, sorted, paged lists on plain Redis.\n\n"
      "Usage: riffle [--redis URL] COMMAND ...\n\nCommands, each with its own --help:\n";
  for (const Command& command : commands) {
    if (!command.example.empty()) {
      text += help_entry(command.name, command.summary, 14);
    }
  }
  text += "\nSettings. Each is also a RIFFLE_* variable, and a key in the config file:\n";
  text += help_entry("--config FILE", kConfigHelp, kIndent);
  Settings defaults;
  for (const Setting& setting : setting_table(defaults)) {
    text += help_entry(setting.usage(), setting.description(), kIndent);
  }
  return text +
         "\nExample:\n  riffle import users users.csv\n"
         "  riffle query users 'name CONTAINS \"ann\"' --sort -score --page 2\n";
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("{}.\n\nUsage: {}\n\n", command.summary, synopsis(command));
  for (const Parameter& parameter : command.parameters) {
    text += help_entry(usage(parameter), parameter.help, 26);
  }
  if (!command.parameters.empty()) {
    text += '\n';
  }
  return text +
         fmt::format("`riffle --help` lists the settings, such as --redis.\n\nExample:\n  {}\n",
                     command.example);
}

std::string synopsis(const Command& command) {
  std::string text = fmt::format("riffle {}", command.name);
  bool has_options = false;
  for (const Parameter& parameter : command.parameters) {
    if (parameter.is_flag()) {
      has_options = true;
    } else if (parameter.count == Parameter::Count::required) {
      text += fmt::format(" {}", parameter.name);
    } else {
      const bool is_repeated = parameter.count == Parameter::Count::repeated;
      text += fmt::format(" [{}{}]", parameter.name, is_repeated ? "..." : "");
    }
  }
  return has_options ? text + " [OPTIONS]" : text;
}

std::string usage(const Parameter& parameter) {
  if (parameter.placeholder.empty()) {
    return std::string(parameter.name);
  }
  return fmt::format("{} {}", parameter.name, parameter.placeholder);
}

}  // namespace riffle::cli
