#include "command_line.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <string>
#include <vector>

#include "help.h"
#include "model/text.h"
#include "setting_table.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

// CLI11 would take the one id "[a,b]" for two. No argument can hold this byte, which stops it.
constexpr char kLiteralMark = '\0';

void declare(CLI::App& app, const Parameter& parameter) {
  const std::string name(parameter.name);
  if (parameter.is_flag() && parameter.placeholder.empty()) {
    app.add_flag(name)->disable_flag_override();
    return;
  }
  CLI::Option* option = app.add_option(name)->expected(1);
  option->required(parameter.count == Parameter::Count::required);
  if (parameter.count == Parameter::Count::repeated) {
    option->take_all()->allow_extra_args(!parameter.is_flag());
  }
}

void collect(const CLI::App& app, Arguments& arguments) {
  for (const CLI::Option* option : app.get_options()) {
    for (std::string value : option->results()) {
      std::erase(value, kLiteralMark);
      arguments.add(option->get_name(), std::move(value));
    }
  }
}

[[noreturn]] void refuse_unexpected(std::string word, const Command* command,
                                    std::span<const Command> commands) {
  std::erase(word, kLiteralMark);
  if (word.starts_with("--")) {
    word = word.substr(0, word.find('='));
  }
  std::vector<std::string_view> known;
  if (command == nullptr) {
    for (const Command& candidate : commands) {
      known.push_back(candidate.name);
    }
  } else {
    for (const Parameter& parameter : command->parameters) {
      known.push_back(parameter.name);
    }
  }
  const std::string_view kind = word.starts_with('-') ? "unknown option"
                                : command == nullptr  ? "unknown command"
                                                      : "unexpected argument";
  const std::string hint = suggestion(word, known);
  refuse_usage(fmt::format("{} {}{}", kind, excerpt(without_credentials(word)),
                           hint.empty() ? "; see --help" : hint));
}

}  // namespace

std::optional<Invocation> parse_command_line(std::span<const char* const> words,
                                             std::span<const Command> commands) {
  CLI::App app;
  app.set_version_flag("--version");
  app.require_subcommand(0, 1)->fallthrough()->allow_extras();
  app.add_option(std::string(kConfigFlag))->expected(1);
  Settings defaults;
  for (const Setting& setting : setting_table(defaults)) {
    app.add_option(setting.flag())->expected(1)->take_last();
  }
  Invocation invocation;
  for (const Command& command : commands) {
    CLI::App* parser = app.add_subcommand(std::string(command.name));
    parser->preparse_callback([&, parser](size_t /*words_left*/) {
      invocation.command = &command;
      for (const Parameter& parameter : command.parameters) {
        declare(*parser, parameter);
      }
    });
  }

  std::vector<std::string> reversed(words.rbegin(), words.rend());
  for (std::string& word : reversed) {
    if (word.starts_with('[')) {
      word.insert(word.begin(), kLiteralMark);
    }
  }
  try {
    app.parse(reversed);
  } catch (const CLI::CallForHelp&) {
    print(invocation.command != nullptr ? command_help(*invocation.command)
                                        : program_help(commands));
    return std::nullopt;
  } catch (const CLI::CallForVersion&) {
    if (invocation.command != nullptr) {
      refuse_usage("--version goes alone; a record's is --if-version or --source-version");
    }
    print("riffle " RIFFLE_VERSION "\n");
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuse_usage(fmt::format("{}; see --help", error.what()));
  }

  for (const std::string& word : app.remaining(true)) {
    if (word != "--") {
      refuse_unexpected(word, invocation.command, commands);
    }
  }
  if (invocation.command == nullptr) {
    refuse_usage("a command is needed; see riffle --help");
  }
  collect(app, invocation.arguments);
  collect(*app.get_subcommands().front(), invocation.arguments);
  return invocation;
}

}  // namespace riffle::cli
