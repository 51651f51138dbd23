#include <vector>

#include "cli/shell.h"
#include "support/redis_server.h"

namespace riffle::test {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line);
  }
  return lines;
}

// The contents of a page's code blocks in one language, joined.
std::string code_in(const std::string& page, const std::string& language) {
  std::string code;
  bool is_inside = false;
  for (const std::string& line : lines_of(contents_of(page))) {
    if (line.starts_with("```")) {
      is_inside = line == "```" + language;
    } else if (is_inside) {
      code += line + '\n';
    }
  }
  return code;
}

class ManualPage : public Shell, public testing::WithParamInterface<const char*> {};

TEST_P(ManualPage, HasCommandsThatRun) {
  const std::string script = code_in(fmt::format("docs/{}.md", GetParam()), "sh");
  ASSERT_NE(script, "");
  output(script);
}

INSTANTIATE_TEST_SUITE_P(All, ManualPage, testing::Values("cli", "files", "migrating", "queries"));

using Manual = Shell;

TEST_F(Manual, TheReadmesFirstQueryPrintsWhatItShows) {
  for (const char* page : {"README.md", "README.zh-CN.md"}) {
    const std::string printed = output(code_in(page, "sh") + "riffle drop users");
    const size_t table = printed.find("id  name");
    ASSERT_NE(table, std::string::npos) << printed;
    EXPECT_TRUE(mentions(code_in(page, "text"), {printed.substr(table)}));
  }
}

TEST_F(Manual, EveryCommandsHelpHasAnExampleThatRuns) {
  const std::vector<std::string> commands =
      lines_of(output("riffle --help | sed -n '/^Commands/,/^$/p' | grep -oP '^  \\K\\w+'"));
  ASSERT_GE(commands.size(), 18U);
  import_users();
  for (const std::string& command : commands) {
    const std::string example = lines_of(output("riffle " + command + " --help")).back();
    EXPECT_TRUE(example.starts_with("  riffle " + command)) << example;
    EXPECT_TRUE(mentions(contents_of("docs/cli.md"), {"| `" + command}));
    if (command != "serve" && command != "archive") {  // One never ends, and one needs a database.
      output(example);
    }
  }
}

TEST_F(Manual, ListsEverySettingAsTheProgramHasIt) {
  const std::vector<std::string> man =
      lines_of(output(R"(riffle document man | sed -E 's/\\(f.|&)//g; s/\\-/-/g')"));
  std::string table;
  for (size_t i = 0; i < man.size(); ++i) {
    if (!mentions(man[i], {", RIFFLE_"})) {
      continue;
    }
    std::string flag;
    std::string placeholder;
    std::string variable;
    std::string key;
    std::istringstream(man[i]) >> flag >> placeholder >> variable >> key;
    variable.pop_back();
    table += fmt::format("| `{}` | `{}` | `{}` |", flag, variable, key);
    constexpr std::string_view kOpening = "(default ";
    if (const size_t at = man[i + 1].find(kOpening); at != std::string::npos) {
      const std::string rest = man[i + 1].substr(at + kOpening.size());
      table += fmt::format(" `{}`", rest.substr(0, rest.find(')')));
    }
    table += " |\n";
  }
  std::string documented;
  for (const std::string& line : lines_of(contents_of("docs/settings.md"))) {
    if (!line.starts_with("| `--")) {
      continue;
    }
    documented += line.substr(0, line.rfind('|', line.size() - 2) + 1) + '\n';
  }
  EXPECT_GE(lines_of(table).size(), 26U);
  EXPECT_EQ(documented, table);
}

TEST_F(Manual, HasConfigFilesThatLoad) {
  write("manual.toml", code_in("docs/settings.md", "toml"));
  write("sample.toml", contents_of("packaging/riffle.toml"));
  output(
      "sed -i -E 's/^# ?(\\[\\[|\\w+ = )/\\1/' sample.toml\n"
      "riffle --config manual.toml stop; riffle --config sample.toml stop");
}

using Settings = Shell;

TEST_F(Settings, AFlagOverridesAVariableAndAVariableTheFile) {
  const std::string stem = unique_prefix();
  write("riffle.toml",
        fmt::format("redis_url = '{}'\nprefix = '{}-file'\n", shared_redis().url(), stem));
  EXPECT_EQ(output(fmt::format(R"(riffle --config riffle.toml create file '{{"fields": {{}}}}'
                                  export RIFFLE_CONFIG=riffle.toml RIFFLE_PREFIX={0}-variable
                                  riffle create variable '{{"fields": {{}}}}'
                                  riffle create flag '{{"fields": {{}}}}' --prefix {0}-flag
                                  for p in file variable flag; do riffle --prefix {0}-$p list; done)",
                               stem)),
            "file\nvariable\nflag\n");
  EXPECT_FALSE(exists(folder / "riffle-data"));
}

TEST_F(Settings, ABadOneIsNamedWithItsOriginAndNoSecret) {
  const auto refusal_of = [&](std::string_view config) {
    write("riffle.toml", config);
    return complaint("riffle list --config riffle.toml", 2);
  };
  EXPECT_TRUE(mentions(complaint("RIFFLE_TIMEOUT=soon riffle list", 2), {"RIFFLE_TIMEOUT", "30s"}));
  EXPECT_TRUE(mentions(complaint("riffle list --max-scans 1e99", 2), {"--max-scans"}));
  EXPECT_TRUE(mentions(refusal_of("\ntimout = 3"), {"line 2", "\"timeout\""}));
  EXPECT_TRUE(mentions(refusal_of("[[keys]]\nkey = 'k'\nrole = 'read'\nfiltre = 'a'"), {"filtre"}));
  for (const char* config : {"[[keys]]\nkey = 987654", "[[keys]]\nkey = '987654'",
                             "keys = ['987654']", "sentinel_password = 987654x"}) {
    EXPECT_FALSE(mentions(refusal_of(config), {"987654"}));
  }
}

}  // namespace
}  // namespace riffle::test
