#include <fmt/core.h>

#include "redis/fixture.h"
#include "support/child_process.h"
#include "support/cluster.h"

namespace riffle::redis {
namespace {

// An authority, and certificates from it. The server's is good for "localhost" only.
class TlsTest : public testing::Test {
 protected:
  TlsTest() {
    make_certificate("ca", {});
    const std::vector<std::string> signer = {"-CA", path("ca.crt"), "-CAkey", path("ca.key")};
    make_certificate("localhost", signer);
    make_certificate("client", signer);
    options.tls = {path("ca.crt"), path("client.crt"), path("client.key")};
  }

  std::string path(const std::string& name) const { return folder.path() / name; }

  void make_certificate(const std::string& name, std::vector<std::string> words) const {
    words.insert(words.begin(), {"openssl", "req", "-x509", "-nodes", "-newkey", "ed25519", "-subj",
                                 "/CN=" + name, "-addext", "subjectAltName=DNS:" + name, "-keyout",
                                 path(name + ".key"), "-out", path(name + ".crt")});
    EXPECT_TRUE(test::ChildProcess(words, path("openssl.log")).succeeds());
  }

  std::vector<std::string> server_arguments() const {
    return {"--port",
            "0",
            "--tls-port",
            "{port}",
            "--tls-cluster",
            "yes",
            "--tls-cert-file",
            path("localhost.crt"),
            "--tls-key-file",
            path("localhost.key"),
            "--tls-ca-cert-file",
            path("ca.crt")};
  }

  static std::string url(const RedisServer& server, std::string_view host = "localhost") {
    return fmt::format("rediss://{}:{}", host, server.port());
  }

  test::ScratchFolder folder;
  Options options;
};

TEST_F(TlsTest, CarriesLargeValuesAndSurvivesAnIdleClose) {
  const RedisServer server(server_arguments());
  Client client(url(server), options);
  const std::string value(3 << 20, 'x');
  set(client, "key", "small");
  server.command({"CLIENT", "KILL", "TYPE", "normal"});
  set(client, "key", value);
  const int connections = std::stoi(server.info("total_connections_received"));
  set(client, "key", value);
  EXPECT_TRUE(get(client, "key") == value);
  EXPECT_EQ(std::stoi(server.info("total_connections_received")), connections + 1);  // Our own.
}

TEST_F(TlsTest, RefusesAnotherNameAnUnknownAuthorityAndAMissingClientCertificate) {
  const RedisServer server(server_arguments());
  Client misnamed(url(server, "127.0.0.1"), options);
  EXPECT_TRUE(fails(ErrorCode::unavailable, "mismatch", [&] { get(misnamed, "key", 24h); }));
  Client untrusting(url(server), {});
  EXPECT_TRUE(fails(ErrorCode::unavailable, "not trusted", [&] { get(untrusting, "key", 24h); }));
  Client anonymous(url(server), {.tls = {.ca_file = path("ca.crt")}});
  EXPECT_TRUE(fails(ErrorCode::unavailable, "localhost", [&] { get(anonymous, "key", 24h); }));
}

TEST_F(TlsTest, RefusesFilesThatCannotBeUsed) {
  EXPECT_TRUE(fails(ErrorCode::invalid_setting, "rediss", [&] { Client("redis://a", options); }));
  options.tls.key_file = path("ca.key");
  EXPECT_TRUE(fails(ErrorCode::invalid_setting, "ca.key", [&] { Client("rediss://a", options); }));
  options.tls.ca_file = path("none");
  EXPECT_TRUE(fails(ErrorCode::invalid_setting, "CA file", [&] { Client("rediss://a", options); }));
}

TEST_F(TlsTest, ReachesClusterNodesThatAreKnownOnlyByAddress) {
  test::RedisCluster cluster(false, server_arguments());
  Client client(url(cluster.nodes().front()), options);
  for (const char* key : {"a", "b", "c"}) {
    set(client, key, "1");
  }
  for (const RedisServer& node : cluster.nodes()) {
    EXPECT_EQ(node.command({"DBSIZE"})[0], "1");
  }
}

}  // namespace
}  // namespace riffle::redis
