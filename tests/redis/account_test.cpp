#include <fstream>
#include <set>
#include <sstream>

#include "redis/fixture.h"

namespace riffle::redis {
namespace {

// The words of `text` up to the end of a Markdown code block.
std::set<std::string> rules_in(std::istream& text) {
  std::set<std::string> rules;
  for (std::string word; text >> word && word != "```";) {
    rules.insert(word);
  }
  return rules;
}

TEST(Account, IsTheOneThatTheManualGives) {
  std::ifstream manual("docs/production.md");
  for (std::string word; manual >> word && word != ">PASSWORD";) {
  }
  std::istringstream tested{std::string(test::kAccountRules)};
  EXPECT_EQ(rules_in(manual), rules_in(tested));
}

TEST(Account, IsRefusedOtherCommandsAndKeys) {
  Client client(test::shared_redis().url(), {});
  set(client, "riffle:key", "1");
  EXPECT_TRUE(fails(ErrorCode::unavailable, "NOPERM", [&] { set(client, "other", "1"); }));
  const Replies replies = read(client, Pipeline().command("DBSIZE"));
  EXPECT_TRUE(fails(ErrorCode::unavailable, "NOPERM", [&] { replies[0].checked(); }));
}

}  // namespace
}  // namespace riffle::redis
