#include "remote/ledger.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "admit.lua.h"
#include "remote/shard_reads.h"

namespace riffle::remote {
namespace {

constexpr size_t kDeletionsPerStep = 256;

// Clocks that disagree only change which set is evicted first.
int64_t microseconds_now() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

}  // namespace

Ledger::Ledger(const store::Store& store)
    : store_(store),
      uses_key_(store.keys().key(0, "set-uses")),
      sizes_key_(store.keys().key(0, "set-sizes")) {}

void Ledger::admit(const ResultSet& set, uint64_t members, redis::Call& call) const {
  static const redis::Script script{std::string(embedded::admit_lua)};
  const Options& options = store_.options();
  redis::Pipeline pipeline;
  pipeline.script(script, std::array{uses_key_, sizes_key_})
      .optional()
      .arg(set.name())
      .arg(members)
      .arg(microseconds_now())
      .arg(options.result_set_ttl.count())
      .arg(options.max_result_sets)
      .arg(options.max_result_set_members)
      .arg(kDeletionsPerStep);
  for (size_t evicted = kDeletionsPerStep; evicted == kDeletionsPerStep;) {
    const redis::Replies replies = store_.redis().read(pipeline, call);
    delete_sets(cache_checked(replies[0]).array(), call);
    evicted = replies[0].array().size();
  }
}

void Ledger::add_touch(redis::Pipeline& pipeline, const ResultSet& set) const {
  pipeline.command("ZADD", uses_key_).arg("XX").arg("CH").arg(microseconds_now()).arg(set.name());
}

void Ledger::add_renewal(redis::Pipeline& pipeline, const ResultSet& set) const {
  const int64_t ttl = store_.options().result_set_ttl.count();
  pipeline.command("PEXPIRE", uses_key_).arg(ttl);
  pipeline.command("PEXPIRE", sizes_key_).arg(ttl);
  for (size_t shard = 0; shard < store_.shards(); ++shard) {
    pipeline.command("PEXPIRE", set.key(shard)).arg(ttl);
  }
}

void Ledger::delete_all(redis::Call& call) const {
  redis::Pipeline list;
  list.command("ZRANGE", uses_key_).arg(0).arg(-1);
  delete_sets(store_.redis().read(list, call)[0].checked().array(), call);
  redis::Pipeline forget;
  forget.command("UNLINK", uses_key_);
  forget.command("UNLINK", sizes_key_);
  store_.redis().read(forget, call);
}

// A set that cannot be deleted expires.
void Ledger::delete_sets(std::span<const redis::Reply> names, redis::Call& call) const {
  redis::Pipeline pipeline;
  for (const redis::Reply& name : names) {
    const ResultSet set(store_, std::string(name.string()));
    for (size_t shard = 0; shard < store_.shards(); ++shard) {
      pipeline.command("UNLINK", set.key(shard));
    }
  }
  store_.redis().read(pipeline, call);
}

}  // namespace riffle::remote
