#include "cli/shell.h"

namespace riffle::test {
namespace {

class PrivateServer : public Shell {
 protected:
  static constexpr const char* kAwaitEnd = "\nflock --timeout 60 server.lock true\n";
};

TEST_F(PrivateServer, IsStartedOnceByManyCommandsAtOnce) {
  EXPECT_EQ(output(R"(for n in {1..6}; do riffle feed news $n & jobs+=($!); done
                      for job in ${jobs[@]}; do wait $job; done
                      riffle feed news --limit 0
                      grep -c 'Server initialized' riffle-data/redis.log)"),
            "total: 6\n1\n");
}

TEST_F(PrivateServer, KeepsItsDataThroughAStopAndAKill) {
  import_users();
  EXPECT_EQ(output(fmt::format(R"sh(
      riffle stop; test ! -e riffle-data/redis.sock
      riffle delete users 1
      cd riffle-data
      kill -KILL $(redis-cli -s redis.sock info server | grep -oP 'process_id:\K\d+') {}
      riffle query users --data-dir . --limit 0)sh",
                               kAwaitEnd)),
            "deleted: 1\ntotal: 2\n");
}

TEST_F(PrivateServer, IsForItsOwnerAlone) {
  EXPECT_EQ(output(R"(umask 0; riffle feed news 1; find riffle-data -perm /077
                      redis-cli -s riffle-data/redis.sock config get port)"),
            "port\n0\n");
}

TEST_F(PrivateServer, WorksInAFolderTooDeepForASocketsPath) {
  const std::string deep = "a b?%/" + std::string(120, 'x');
  EXPECT_EQ(output(fmt::format("export RIFFLE_DATA_DIR='{}'; riffle feed news 1; riffle stop\n"
                               "riffle feed news --limit 0\n"
                               "export RIFFLE_DATA_DIR='a b?%'; riffle feed news 1",
                               deep)),
            "total: 1\n");
}

TEST_F(PrivateServer, StopsWhenIdleButNotWhileInUse) {
  EXPECT_EQ(output(fmt::format(R"(riffle create notes '{{"fields": {{}}}}' --idle-timeout 1s
                                  (sleep 2; echo '{{}}') | riffle put notes >/dev/null
                                  cd riffle-data {} riffle query notes --data-dir . --limit 0)",
                               kAwaitEnd)),
            "total: 1\n");
}

TEST_F(PrivateServer, StopsWhenItsFolderIsDeleted) {
  output(
      "riffle feed news 1; exec 9<riffle-data/server.lock; rm -r riffle-data\n"
      "flock --timeout 60 9");
}

TEST_F(PrivateServer, DoesNotHoldTheCommandsOutputOpen) {
  EXPECT_EQ(output("riffle feed news 1 2>&1 3>&1 | timeout 60 cat"), "");
}

TEST_F(PrivateServer, SaysWhyItCannotStart) {
  EXPECT_TRUE(mentions(complaint("PATH=/nowhere \"$(which riffle)\" feed news 1", 1),
                       {"cannot run redis-server", "--redis"}));
}

}  // namespace
}  // namespace riffle::test
