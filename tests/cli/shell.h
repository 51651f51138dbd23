#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "support/scratch_folder.h"
#include "support/text_matchers.h"

namespace riffle::test {

inline std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// Runs the real program as a user would: from bash, in a folder of its own. A private server that
// a test leaves running stops when that folder is removed.
class Shell : public testing::Test {
 protected:
  struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
  };

  Shell() { create_directory(folder); }

  // The script stops at the first command that fails. Its background jobs end with it.
  Outcome run(const std::string& script) const {
    std::ofstream(scratch.path() / "script")
        << "set -e -o pipefail\nunset ${!RIFFLE_*}\nPATH='" RIFFLE_PROGRAM_FOLDER "':$PATH\n"
        << "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n"
        << "await() { for _ in {1..3000}; do eval \"$1\" && return; sleep 0.02; done; false; }\n"
        << script << '\n';
    const std::string command =
        fmt::format("cd '{}' && bash ../script </dev/null >../out 2>../err", folder.string());
    const int status = std::system(command.c_str());
    return {WEXITSTATUS(status), contents_of(scratch.path() / "out"),
            contents_of(scratch.path() / "err")};
  }

  // The output of a script that must succeed.
  std::string output(const std::string& script) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
    return outcome.out;
  }

  // The messages of a script that must end with `status`.
  std::string complaint(const std::string& script, int status) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, status) << script << '\n' << outcome.err;
    return outcome.err;
  }

  void write(const std::string& name, std::string_view text) const {
    std::ofstream(folder / name) << text;
  }

  void import_users() const {
    write("users.csv", "id,name,city,score\n1,阿强,上海,98.5\n2,Ann,Oslo,7\n3,Joanna,上海,61\n");
    output("riffle import users users.csv");
  }

  ScratchFolder scratch;
  std::filesystem::path folder = scratch.path() / "home";
};

}  // namespace riffle::test
