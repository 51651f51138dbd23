#include <fmt/core.h>

#include "commands/commands.h"
#include "help.h"
#include "setting_table.h"
#include "terminal.h"

namespace riffle::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char byte : text) {
    escaped += byte == '\\'   ? "\\e"
               : byte == '-'  ? "\\-"
               : byte == '\'' ? "\\(aq"
                              : std::string(1, byte);
  }
  return escaped;
}

std::string man_entry(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(term), roff(meaning));
}

std::string man_page() {
  std::string page = ".TH RIFFLE 1 \"\" \"riffle " RIFFLE_VERSION
                     "\"\n.SH NAME\nriffle \\- filtered, sorted, paged lists on plain Redis\n"
                     ".SH SYNOPSIS\n.B riffle\n[\\-\\-redis URL] COMMAND ...\n.SH COMMANDS\n";
  for (const Command& command : all_commands()) {
    if (command.example.empty()) {
      continue;
    }
    page += fmt::format(".SS {}\n{}.\n", roff(synopsis(command)), roff(command.summary));
    for (const Parameter& parameter : command.parameters) {
      page += man_entry(usage(parameter), parameter.help);
    }
    page += fmt::format(".PP\n.EX\n{}\n.EE\n", roff(command.example));
  }
  page += ".SH SETTINGS\nA flag overrides a variable, and a variable a key in the config file.\n";
  page += man_entry("--config FILE", kConfigHelp);
  Settings defaults;
  for (const Setting& setting : setting_table(defaults)) {
    page += man_entry(fmt::format("{}, {}, {}", setting.usage(), setting.variable(), setting.key),
                      setting.description());
  }
  return page +
         ".SH EXIT STATUS\n0 for success, 1 for a failure, 2 for wrong usage or input.\n"
         ".SH SEE ALSO\nThe manual in /usr/share/doc/riffle.\n";
}

constexpr std::string_view kBashCompletion = R"bash(_riffle() {{
  local word options='' commands='{commands}'
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in
{cases}    esac
  done
  word=${{COMP_WORDS[COMP_CWORD]}}
  [[ $word == -* ]] && commands="$options --help {settings}"
  mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word")
}}
complete -o default -F _riffle riffle
)bash";

std::string bash_completion() {
  std::string names;
  std::string cases;
  for (const Command& command : all_commands()) {
    if (command.example.empty()) {
      continue;
    }
    std::string flags;
    for (const Parameter& parameter : command.parameters) {
      if (parameter.is_flag()) {
        flags += fmt::format(" {}", parameter.name);
      }
    }
    names += fmt::format(" {}", command.name);
    cases += fmt::format("      {}) commands=''; options='{}'; break ;;\n", command.name, flags);
  }
  std::string settings(kConfigFlag);
  Settings defaults;
  for (const Setting& setting : setting_table(defaults)) {
    settings += ' ' + setting.flag();
  }
  return fmt::format(kBashCompletion, fmt::arg("commands", names), fmt::arg("cases", cases),
                     fmt::arg("settings", settings));
}

ExitStatus run_document(const Arguments& arguments, Session& /*session*/) {
  using Writer = std::string (*)();
  print(arguments.choice<Writer>("KIND", {{"man", man_page}, {"bash", bash_completion}}).value()());
  return ExitStatus::success;
}

}  // namespace

Command document_command() {
  return {"document",
          "Prints the man page or the shell completion, for the package",
          {{"KIND", "", "man or bash", Parameter::Count::required}},
          "",
          run_document};
}

}  // namespace riffle::cli
