// The transport alone, under a handler that does what each test needs.

#include "http/transport.h"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "http_client.h"
#include "support/redis_server.h"

namespace riffle::test {
namespace {

using namespace std::chrono_literals;

bool holds_text(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

class TransportTest : public testing::Test, public http::Handler {
 protected:
  void SetUp() override { start(1min); }
  void TearDown() override { transport_.reset(); }

  void start(http::Clock::duration timeout, size_t connections = 1000) {
    transport_.emplace(http::Listener("127.0.0.1:0", true), *this,
                       http::TransportLimits{timeout, 1000, connections});
    port_ = transport_->port();
  }

  http::Admission admit(const http::Request& head) override {
    if (head.target == "/refused") {
      return {.refusal = http::Response{.status = 401}};
    }
    return {.max_body_bytes = head.target == "/small" ? size_t{1} << 20 : http::kMaxBodyBytes};
  }

  http::Response respond(const http::Request& request) override {
    if (request.target == "/blocked") {
      ++blocked_;
      release_.wait();
    }
    http::Response response{.body = request.target + request.authorization + request.body};
    if (request.target == "/endless") {
      response.more = [this, alive = stream_token_] {
        ++parts_;
        return std::string(size_t{1} << 20, 'x');
      };
    } else if (request.target == "/parts" || request.target == "/failing") {
      response.more = [left = 2, fails = request.target == "/failing"]() mutable {
        if (left == 0 && fails) {
          throw std::runtime_error("lost");
        }
        return std::string(left-- > 0 ? "+part" : "");
      };
    }
    return response;
  }

  HttpClient sending(std::string_view bytes) const {
    HttpClient client(port_);
    client.send(bytes);
    return client;
  }

  std::optional<http::Transport> transport_;
  uint16_t port_ = 0;
  std::atomic<int> blocked_ = 0;
  std::atomic<int> parts_ = 0;
  std::latch release_{1};
  std::shared_ptr<int> stream_token_ = std::make_shared<int>();
};

TEST_F(TransportTest, ARequestMayBeSplitAtAnyByte) {
  HttpClient client(port_);
  for (const std::string request :
       {"POST /a HTTP/1.1\r\nHost: h\r\nContent-Length: 5\r\n\r\nhello",
        "\r\nPOST /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nhe\r\n3\r\nllo\r\n0\r\n"
        "Authorization: a trailer is no header\r\n\r\n"}) {
    for (size_t split = 1; split < request.size(); ++split) {
      client.send(request.substr(0, split));
      std::this_thread::sleep_for(1ms);
      client.send(request.substr(split));
      ASSERT_EQ(client.receive().body, "/ahello") << split;
    }
  }
}

TEST_F(TransportTest, PipelinedRequestsAreAnsweredInOrder) {
  HttpClient client = sending(
      "GET /1 HTTP/1.1\r\n\r\nHEAD /22 HTTP/1.1\r\n\r\nGET /parts HTTP/1.1\r\n\r\n"
      "HEAD /parts HTTP/1.1\r\n\r\nGET /3 HTTP/1.1\r\nConnection: close\r\n\r\n");
  EXPECT_EQ(client.receive().body, "/1");
  EXPECT_EQ(client.receive(true).headers["Content-Length"], "3");
  EXPECT_EQ(client.receive().body, "/parts+part+part");
  EXPECT_EQ(client.receive(true).headers["Transfer-Encoding"], "chunked");
  EXPECT_EQ(client.receive().body, "/3");
  EXPECT_EQ(client.receive_to_end(), "");
}

TEST_F(TransportTest, AnHttp10ClientGetsNoChunks) {
  EXPECT_TRUE(sending("GET /parts HTTP/1.0\r\nConnection: keep-alive\r\n\r\n")
                  .receive_to_end()
                  .ends_with("Connection: close\r\n\r\n/parts+part+part"));
}

TEST_F(TransportTest, AClientThatExpectsContinueGetsItOrTheRefusal) {
  const std::string head = " HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n";
  HttpClient client = sending("POST /a" + head);
  EXPECT_EQ(client.receive().status, 100);
  client.send("hi");
  EXPECT_EQ(client.receive().body, "/ahi");
  client.send("POST /refused" + head);
  EXPECT_EQ(client.receive().status, 401);
  EXPECT_EQ(client.receive_to_end(), "");
}

TEST_F(TransportTest, WhatIsNotHttpGetsAProblemDocument) {
  for (const char* request :
       {"hello\r\n\r\n", "GET / HTTP/1.1\n\n", "GET / HTTP/2.0\r\n\r\n",
        "POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n",
        "POST / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
        "POST / HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n",
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nxyz\r\n"}) {
    Reply reply = sending(request).receive();
    EXPECT_EQ(reply.status, 400) << request;
    EXPECT_EQ(reply.headers["Content-Type"], "application/problem+json");
  }
}

TEST_F(TransportTest, InputPastALimitIsRefusedBeforeItIsSent) {
  const std::string chunked = " HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  const struct {
    std::string request;
    int status;
    const char* limit;
  } cases[] = {
      {"POST /a HTTP/1.1\r\nContent-Length: 67108865\r\n\r\n", 413, "64 MiB"},
      {"POST /a" + chunked + "4000001\r\n", 413, "64 MiB"},
      {"POST /small HTTP/1.1\r\nContent-Length: 1048577\r\n\r\n", 413, "1 MiB"},
      {"POST /small" + chunked + "200000\r\n" + std::string(0x100001, 'x'), 413, "1 MiB"},
      {"GET /" + std::string(70'000, 'x'), 431, "64 KiB"},
      {"POST /a" + chunked + "1;" + std::string(70'000, 'x'), 431, "64 KiB"},
  };
  for (const auto& [request, status, limit] : cases) {
    const Reply reply = sending(request).receive();
    EXPECT_EQ(reply.status, status) << request.substr(0, 60);
    EXPECT_TRUE(holds_text(reply.body, limit)) << reply.body;
  }
}

TEST_F(TransportTest, AClientThatSendsAllBeforeItReadsStillSeesTheRefusal) {
  EXPECT_EQ(HttpClient(port_).call("POST", "/small", std::string(20 << 20, 'x')).status, 413);
}

TEST_F(TransportTest, UploadsShareAMemoryBudgetThatSmallRequestsAreOutside) {
  const std::string most =
      "POST /a HTTP/1.1\r\nContent-Length: 67108864\r\n\r\n" + std::string(size_t{60} << 20, 'x');
  std::vector<HttpClient> stalled;
  stalled.reserve(8);
  for (int count = 0; count < 8; ++count) {
    stalled.push_back(sending(most));
  }
  const Reply refusal = sending(most).receive();
  EXPECT_EQ(refusal.status, 503);
  EXPECT_TRUE(holds_text(refusal.body, "512 MiB"));
  EXPECT_EQ(HttpClient(port_).call("POST", "/a", "b").body, "/ab");
  stalled.clear();
  wait_until("the budget is free again", [&] {
    return HttpClient(port_).call("POST", "/a", std::string(size_t{40} << 20, 'x')).status == 200;
  });
}

TEST_F(TransportTest, BlockedRequestsAndStalledClientsHoldUpNoOne) {
  std::vector<HttpClient> blocked;
  std::vector<HttpClient> stalled;
  for (int count = 0; count < 100; ++count) {
    blocked.push_back(sending("GET /blocked HTTP/1.1\r\n\r\n"));
    stalled.push_back(sending("GET /half a hea"));
    stalled.push_back(sending("POST /a HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf"));
    if (count < 20) {
      stalled.push_back(sending("GET /endless HTTP/1.1\r\n\r\n"));
    }
  }
  wait_until("all are blocked at once", [&] { return blocked_ == 100; });
  EXPECT_EQ(HttpClient(port_).call("GET", "/free").body, "/free");
  release_.count_down();
  for (HttpClient& client : blocked) {
    EXPECT_EQ(client.receive().body, "/blocked");
  }
}

TEST_F(TransportTest, WhenConnectionsRunOutTheLongestStalledMakesRoom) {
  start(1min, 3);
  HttpClient waiting = sending("GET /blocked HTTP/1.1\r\n\r\n");
  wait_until("the request is under way", [&] { return blocked_ == 1; });
  HttpClient active(port_);
  HttpClient stalled =
      sending("POST /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  ASSERT_EQ(stalled.receive().status, 100);
  active.call("GET", "/a");

  EXPECT_EQ(HttpClient(port_).call("GET", "/new").body, "/new");
  EXPECT_EQ(stalled.receive_to_end(), "");
  EXPECT_EQ(active.call("GET", "/a").body, "/a");
  release_.count_down();
  EXPECT_EQ(waiting.receive().body, "/blocked");
}

TEST_F(TransportTest, AClientThatStallsWhileSendingGetsA408) {
  start(50ms);
  EXPECT_EQ(sending("GET /half a hea").receive().status, 408);
  EXPECT_EQ(sending("POST /a HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf").receive().status, 408);
}

TEST_F(TransportTest, AStreamWaitsForItsReaderAndEndsIfTheReaderStalls) {
  start(200ms);
  const HttpClient reader = sending("GET /endless HTTP/1.1\r\n\r\n");
  wait_until("the stream begins", [&] { return parts_ > 0; });
  wait_until("the stream is dropped", [&] { return stream_token_.use_count() == 1; });
  EXPECT_LT(parts_, 64);  // What the kernel's buffers hold.
}

TEST_F(TransportTest, AStreamThatFailsCannotLookComplete) {
  EXPECT_ANY_THROW(sending("GET /failing HTTP/1.1\r\n\r\n").receive());
  EXPECT_ANY_THROW(sending("GET /failing HTTP/1.0\r\n\r\n").receive());
}

TEST_F(TransportTest, StoppingFinishesTheRequestsUnderWayAndRefusesNewClients) {
  HttpClient idle(port_);
  idle.call("GET", "/a");
  HttpClient uploading =
      sending("POST /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  ASSERT_EQ(uploading.receive().status, 100);
  HttpClient waiting = sending("GET /blocked HTTP/1.1\r\n\r\n");
  wait_until("the request is under way", [&] { return blocked_ == 1; });

  const std::jthread stopper([&] { transport_.reset(); });
  EXPECT_EQ(idle.receive_to_end(), "");
  wait_until("new clients are refused", [&] {
    try {
      const HttpClient client(port_);
      return false;
    } catch (const std::exception&) {
      return true;
    }
  });
  uploading.send("hi");
  EXPECT_EQ(uploading.receive().body, "/ahi");
  release_.count_down();
  EXPECT_EQ(waiting.receive().headers["Connection"], "close");
}

}  // namespace
}  // namespace riffle::test
