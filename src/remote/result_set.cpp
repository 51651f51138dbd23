#include "remote/result_set.h"

#include <algorithm>
#include <array>
#include <map>

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <openssl/sha.h>

#include "edit.lua.h"
#include "remote/shard_reads.h"
#include "store/random_token.h"
#include "store/record_matcher.h"

namespace riffle::remote {
namespace {

// The first byte of each kind of member. Sentinels sort first.
constexpr char kUnfinished = '#';
constexpr char kFinished = '=';
constexpr char kMatch = 'k';

constexpr size_t kBytesPerStep = size_t{256} << 10;

std::string sentinel_at(const store::Position& position) {
  return kFinished + position.to_string();
}

// Removes from the front of `keys` as many as a step has room for, and returns them.
std::span<const std::string_view> take_keys(std::span<const std::string_view>& keys,
                                            size_t& members, size_t& bytes) {
  size_t count = 0;
  while (count < keys.size() && members < ResultSet::kMembersPerStep && bytes < kBytesPerStep) {
    bytes += keys[count++].size();
    ++members;
  }
  const std::span<const std::string_view> taken = keys.first(count);
  keys = keys.subspan(count);
  return taken;
}

}  // namespace

// What remains to be done to one shard's set.
struct ResultSet::Edit {
  size_t shard = 0;
  std::string sentinel;  // Empty to start afresh.
  store::Position goal;
  std::span<const std::string_view> removals;
  std::span<const std::string_view> additions;
};

// Users choose filters, so the hash must resist collisions made on purpose.
std::string ResultSet::name_for(const Plan& plan, const store::Store& store) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(plan.identity.data()), plan.identity.size(),
         digest.data());
  const absl::string_view half(reinterpret_cast<const char*>(digest.data()), digest.size() / 2);
  return fmt::format("{}:{}", store.generation(), absl::WebSafeBase64Escape(half));
}

std::optional<store::Position> ResultSet::position_in(std::string_view first_member) {
  if (!first_member.starts_with(kFinished)) {
    return std::nullopt;
  }
  return store::Position::parse(first_member.substr(1));
}

Slice ResultSet::slice() const {
  Slice slice;
  slice.kind = Slice::Kind::result_set;
  slice.keys.reserve(store_.shards());
  for (size_t shard = 0; shard < store_.shards(); ++shard) {
    slice.keys.push_back(key(shard));
  }
  slice.prefix = kMatch;
  slice.ranges = {slice.prefixed_members()};
  slice.fills_set = true;
  return slice;
}

void ResultSet::build(const Matches& found, Lease& lease, redis::Call& call) const {
  std::vector<std::vector<std::string_view>> keys(store_.shards());
  for (const Match& match : found.entries) {
    keys[match.shard].push_back(match.key);
  }
  std::vector<Edit> edits;
  for (size_t shard = 0; shard < store_.shards(); ++shard) {
    // Redis finds the place of each new member soonest if that is at the front.
    std::ranges::sort(keys[shard], std::greater());
    edits.push_back({shard, "", found.positions[shard], {}, keys[shard]});
    lease.renew(call);
  }
  apply(std::move(edits), lease, call);
}

bool ResultSet::catch_up(const Plan& plan, const store::Positions& from, const store::Positions& to,
                         Lease& lease, redis::Call& call) const {
  // By shard: +1 for each key that came, and -1 for each that went.
  std::vector<std::map<std::string, int>> balances(store_.shards());
  store::RecordMatcher matcher(plan, store_.schema());
  const auto tally = [&](size_t shard, const std::optional<store::StoredRecord>& record, int sign) {
    if (std::optional<std::string> key = record ? matcher.key_of(*record) : std::nullopt) {
      balances[shard][std::move(*key)] += sign;
    }
  };
  store_.read_log(from, to, call, [&](size_t shard, const store::Change& change) {
    tally(shard, change.before, -1);
    tally(shard, change.after, +1);
    lease.renew(call);
  });

  int64_t growth = 0;
  std::vector<std::vector<std::string_view>> removals(store_.shards());
  std::vector<std::vector<std::string_view>> additions(store_.shards());
  std::vector<Edit> edits;
  for (size_t shard = 0; shard < store_.shards(); ++shard) {
    for (const auto& [key, balance] : balances[shard]) {
      growth += balance;
      if (balance != 0) {
        (balance < 0 ? removals : additions)[shard].push_back(key);
      }
    }
    if (from[shard] != to[shard]) {
      edits.push_back(
          {shard, sentinel_at(from[shard]), to[shard], removals[shard], additions[shard]});
    }
  }
  apply(std::move(edits), lease, call);
  return growth != 0;
}

// One step for each shard at a time, since a pipeline's commands may be reordered. A shard that
// another has got to first is left to them.
void ResultSet::apply(std::vector<Edit> edits, Lease& lease, redis::Call& call) const {
  while (!edits.empty()) {
    redis::Pipeline pipeline;
    for (Edit& edit : edits) {
      add_step(pipeline, edit);
    }
    const redis::Replies replies = store_.redis().read(pipeline, call);
    std::vector<Edit> unfinished;
    for (size_t index = 0; index < edits.size(); ++index) {
      if (cache_checked(replies[index]).integer() == 1 && !position_in(edits[index].sentinel)) {
        unfinished.push_back(std::move(edits[index]));
      }
    }
    edits = std::move(unfinished);
    lease.renew(call);
  }
}

void ResultSet::add_step(redis::Pipeline& pipeline, Edit& edit) const {
  static const redis::Script script = store::shard_script(embedded::edit_lua);
  size_t members = 0;
  size_t bytes = 0;
  const auto removals = take_keys(edit.removals, members, bytes);
  const auto additions = take_keys(edit.additions, members, bytes);
  const bool is_last = edit.removals.empty() && edit.additions.empty();
  std::string sentinel =
      is_last ? sentinel_at(edit.goal) : kUnfinished + std::to_string(store::random_token());

  // The goal is checked because a failover may have taken it out of the shard's history.
  store_.call_script(pipeline, script, edit.shard, {key(edit.shard), store_.keys().log(edit.shard)})
      .optional()
      .arg(edit.sentinel)
      .arg(sentinel)
      .arg(is_last ? edit.goal.stream_id() : "")
      .arg(store_.options().result_set_ttl.count())
      .arg(removals.size());
  std::string member(1, kMatch);
  for (const std::string_view key : removals) {
    pipeline.arg(member.replace(1, std::string::npos, key));
  }
  for (const std::string_view key : additions) {
    pipeline.arg("0").arg(member.replace(1, std::string::npos, key));
  }
  edit.sentinel = std::move(sentinel);
}

}  // namespace riffle::remote
