#include "redis/discovery.h"

#include <fmt/core.h>

#include "riffle/error.h"

namespace riffle::redis {
namespace {

const Reply& answer_of(const Replies& replies) {
  if (replies[0].kind() == Reply::Kind::error) {
    throw ConnectionError(std::string(replies[0].string()));
  }
  return replies[0];
}

}  // namespace

Layout ask_node(Connection& node, const Patience& patience) {
  if (node.is_sentinel()) {
    throw Error(ErrorCode::unavailable,
                fmt::format("{0} is a Sentinel: use the URL redis+sentinel://{0}/MASTER",
                            node.address().to_string()));
  }
  if (!node.in_cluster()) {
    return {.masters = {node.address()}};
  }
  const Replies slots = node.ask(Pipeline().command("CLUSTER").arg("SLOTS"), patience);
  return Layout::of_cluster(answer_of(slots), node.address());
}

Layout ask_sentinel(Connection& sentinel, std::string_view master_name, const Patience& patience) {
  const Replies replies = sentinel.ask(
      Pipeline().command("SENTINEL").arg("GET-MASTER-ADDR-BY-NAME").arg(master_name), patience);
  const Reply& master = answer_of(replies);
  if (master.is_nil()) {
    throw ConnectionError(fmt::format("that Sentinel knows no master named \"{}\"", master_name));
  }
  const Address address{std::string(master[0].string()),
                        static_cast<uint16_t>(master[1].integer())};
  return {.masters = {address}, .is_supervised = true};
}

}  // namespace riffle::redis
