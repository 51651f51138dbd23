#include "io/hash_scan.h"

#include <xxhash.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <utility>

#include "riffle/error.h"

namespace riffle::io {

HashScan::HashScan(std::string_view url, const Options& options, std::string pattern)
    : redis_(url, options),
      timeout_(options.timeout),
      own_prefix_(options.prefix + ':'),
      pattern_(std::move(pattern)) {}

void HashScan::run(const Visitor& visit) {
  const std::vector<std::string> runs = server_runs();
  boost::unordered_flat_set<std::pair<uint64_t, uint64_t>> seen;  // SCAN may repeat a key.
  for (size_t master = 0; master < runs.size(); ++master) {
    std::string cursor = "0";
    do {
      redis::Pipeline step;
      step.command("SCAN").arg(cursor).arg("MATCH").arg(pattern_);
      step.arg("COUNT").arg(1000).arg("TYPE").arg("hash");
      redis::Call call(timeout_);
      const redis::Replies replies = redis_.read_from_master(master, step, call);
      cursor = replies[0].checked()[0].string();

      std::vector<std::string_view> keys;
      for (const redis::Reply& reply : replies[0][1].array()) {
        const std::string_view key = reply.string();
        const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
        if (key.starts_with(own_prefix_) || !seen.emplace(hash.low64, hash.high64).second) {
          continue;
        }
        keys.push_back(key);
      }
      if (!keys.empty()) {
        fetch(keys, visit);
      }
    } while (cursor != "0");
  }
  if (server_runs() != runs) {
    throw Error(ErrorCode::outcome_unknown,
                "the Redis at " + redis_.address() +
                    " restarted or failed over while its keys were read; import again");
  }
}

std::vector<std::string> HashScan::server_runs() {
  redis::Pipeline question;
  question.command("INFO").arg("server");
  redis::Call call(timeout_);
  std::vector<std::string> runs;
  for (const redis::Replies& replies : redis_.read_from_each_master(question, call)) {
    const std::string_view info = replies[0].checked().string();
    const std::string_view rest = info.substr(std::min(info.find("run_id:"), info.size()));
    runs.emplace_back(rest.substr(0, rest.find('\n')));
  }
  return runs;
}

void HashScan::fetch(const std::vector<std::string_view>& keys, const Visitor& visit) {
  constexpr int64_t kMostFields = 65536;
  redis::Call call(timeout_);
  redis::Pipeline measure;
  for (const std::string_view key : keys) {
    measure.command("HLEN", key);
  }
  const redis::Replies lengths = redis_.read(measure, call);

  redis::Pipeline get;
  std::vector<std::string_view> fetched;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (lengths[i].checked().integer() > kMostFields) {
      visit(keys[i], std::nullopt);
    } else {
      get.command("HGETALL", keys[i]);
      fetched.push_back(keys[i]);
    }
  }
  if (fetched.empty()) {
    return;
  }
  const redis::Replies hashes = redis_.read(get, call);
  for (size_t i = 0; i < fetched.size(); ++i) {
    const Contents contents = hashes[i].checked().array();
    if (!contents.empty()) {
      visit(fetched[i], contents);
    }
  }
}

}  // namespace riffle::io
