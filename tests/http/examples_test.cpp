#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "fixture.h"
#include "support/child_process.h"
#include "support/scratch_folder.h"

namespace riffle::test {
namespace {

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

std::string output_of(const std::vector<std::string>& command) {
  const ScratchFolder folder;
  EXPECT_TRUE(ChildProcess(command, folder.path() / "output").succeeds());
  return contents_of(folder.path() / "output");
}

class ExamplesTest : public testing::Test {
 protected:
  void SetUp() override {
    const std::string products = contents_of("examples/products.jsonl");
    ASSERT_EQ(service_.connect().call("POST", "/v1/collections/products/import", products).status,
              200);
  }

  TestService service_;
  std::string url_ = "http://127.0.0.1:" + std::to_string(service_.server.port());
};

TEST_F(ExamplesTest, ThePythonSearchFormShowsAPageAndItsSidebar) {
  EXPECT_EQ(output_of({"python3", "examples/search_form.py", url_,
                       "q=lamp&category=lighting&max_price=50&page="}),
            "3 found, page 1 of 1\n"
            "   12.90  Clip-on reading LAMP\n"
            "   35.00  Paper floor lamp\n"
            "   49.50  Brass desk lamp\n"
            "lighting (3), supplies (1)\n");
}

TEST_F(ExamplesTest, TheJavaSearchFormWalksEveryPage) {
  std::istringstream output(output_of(
      {"java", "examples/SearchForm.java", url_, "q=lamp", "category=lighting", "max_price="}));
  json pages;
  for (std::string line; std::getline(output, line);) {
    pages.push_back(ids_of({200, {}, line}));
  }
  EXPECT_EQ(pages, json::parse("[[3, 2, 1], [6]]"));
}

TEST(Examples, TheLeaderboardFindsAPlayersPage) {
  const RedisServer redis;
  EXPECT_EQ(output_of({RIFFLE_LEADERBOARD, redis.url()}),
            "bo is number 4 of 5\n"
            "{\"name\":\"ada\",\"score\":10}\n"
            "{\"name\":\"bo\",\"score\":10}\n");
}

}  // namespace
}  // namespace riffle::test
