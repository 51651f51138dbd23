#include "store/store.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "append_log.lua.h"
#include "count.lua.h"
#include "guard.lua.h"
#include "read.lua.h"
#include "store/transaction.h"

namespace riffle::store {
namespace {

// The indexes of each shard's ids.
std::vector<std::vector<size_t>> group_by_shard(const Store& store,
                                                std::span<const std::string> ids) {
  std::vector<std::vector<size_t>> by_shard(store.shards());
  for (size_t index = 0; index < ids.size(); ++index) {
    by_shard[store.shard_of(ids[index])].push_back(index);
  }
  return by_shard;
}

// A quicker read_records for a page of records that should exist. It cannot stop early for large
// ones, so it takes only a few. Returns false, having visited none, unless it finds them all.
bool read_few_records(const Store& store, std::span<const std::string> ids, redis::Call& call,
                      const auto& visit) {
  constexpr size_t kFewRecords = 100;
  if (ids.empty() || ids.size() > kFewRecords) {
    return false;
  }
  const std::vector<std::vector<size_t>> by_shard = group_by_shard(store, ids);
  const auto add_reads = [&](redis::Pipeline& pipeline) {
    for (size_t shard = 0; shard < by_shard.size(); ++shard) {
      if (!by_shard[shard].empty()) {
        pipeline.command("HMGET", store.keys().records(shard));
      }
      for (const size_t index : by_shard[shard]) {
        pipeline.arg(ids[index]);
      }
    }
  };
  const auto lacks_one = [](const redis::Reply& records) {
    return std::ranges::any_of(records.array(), &redis::Reply::is_nil);
  };
  const std::optional<Transaction> transaction = read_in_transaction(store, {}, add_reads, call);
  if (!transaction || std::ranges::any_of(transaction->reads, lacks_one)) {
    return false;
  }

  auto reply = transaction->reads.begin();
  for (size_t shard = 0; shard < by_shard.size(); ++shard) {
    if (by_shard[shard].empty()) {
      continue;
    }
    auto record = (reply++)->array().begin();
    for (const size_t index : by_shard[shard]) {
      visit(index, *record++, transaction->heads[shard]);
    }
  }
  return true;
}

}  // namespace

redis::Script shard_script(std::string_view source) {
  return redis::Script(fmt::format("{}{}", embedded::guard_lua, source));
}

redis::Script logging_script(std::string_view source) {
  return shard_script(fmt::format("{}{}", embedded::append_log_lua, source));
}

const redis::Reply& checked(const redis::Reply& reply) {
  constexpr std::string_view kMismatch = "MISMATCH ";
  if (reply.kind() == redis::Reply::Kind::error && reply.string().starts_with(kMismatch)) {
    throw ShardMismatch(std::string(reply.string().substr(kMismatch.size())));
  }
  return reply.checked();
}

ShardRead::ShardRead(const redis::Reply& reply)
    : head(Position::parse(checked(reply)[0].string())),
      revision(reply[1].integer()),
      fence(reply[2].integer()),
      placed_bytes(reply[3].integer()),
      records(reply.array().subspan(4)) {}

Positions PendingHeads::finish() {
  const redis::Replies replies = read_.finish();
  std::span<const redis::Reply> heads(replies.begin(), replies.end());
  if (heads.front().kind() == redis::Reply::Kind::array) {
    heads = heads.front().array();
  }
  Positions positions;
  positions.reserve(heads.size());
  for (const redis::Reply& head : heads) {
    if (head.checked().is_nil()) {
      throw ShardMismatch("the head of a shard's log is missing");
    }
    positions.push_back(Position::parse(head.string()));
  }
  return positions;
}

Store::Store(std::shared_ptr<redis::Client> redis, Options options, Definition definition)
    : redis_(std::move(redis)),
      options_(std::move(options)),
      definition_(std::move(definition)),
      keys_(options_.prefix, definition_) {
  heads_at_once_.command("MGET", keys_.head(0));
  for (size_t shard = 0; shard < shards(); ++shard) {
    if (shard > 0) {
      heads_at_once_.arg(keys_.head(shard));
    }
    heads_by_slot_.command("GET", keys_.head(shard));
  }
}

redis::Pipeline& Store::call_script(redis::Pipeline& pipeline, const redis::Script& script,
                                    size_t shard, std::vector<std::string> keys) const {
  keys.insert(keys.begin(), {keys_.state(shard), keys_.head(shard)});
  return pipeline.script(script, keys).arg(generation());
}

Positions Store::heads(redis::Call& call) const {
  return begin_heads(call).finish();
}

PendingHeads Store::begin_heads(redis::Call& call) const {
  const redis::Pipeline& pipeline = redis_->is_cluster(call) ? heads_by_slot_ : heads_at_once_;
  return PendingHeads(redis_->begin_read(pipeline, call));
}

void Store::read_log(const Positions& from, const Positions& to, redis::Call& call,
                     const ChangeVisitor& visit) const {
  read_log_entries(from, to, call, [&](const LogEntry& entry) {
    if (entry.generation > generation()) {
      throw ShardMismatch("the schema has changed");
    }
    for (std::string_view body = entry.body; !body.empty();) {
      visit(entry.shard, take_change(body));
    }
  });
}

// Each entry names the position before it, so an unbroken chain from `from` to `to` proves that
// nothing was trimmed and that both belong to one history.
void Store::read_log_entries(Positions from, const Positions& to, redis::Call& call,
                             const EntryVisitor& visit) const {
  constexpr uint64_t kBytesPerRead = uint64_t{4} << 20;  // More than the largest entry.
  constexpr int kEntriesPerRead = 1024;
  while (from != to) {
    redis::Pipeline pipeline;
    std::vector<size_t> behind;
    for (size_t shard = 0; shard < shards(); ++shard) {
      if (from[shard] == to[shard]) {
        continue;
      }
      if (from[shard].offset >= to[shard].offset) {
        throw LogGap();
      }
      pipeline.command("XRANGE", keys_.log(shard))
          .arg(fmt::format("({}", from[shard].stream_id()))
          .arg(std::min(to[shard].offset, from[shard].offset + kBytesPerRead))
          .arg("COUNT")
          .arg(kEntriesPerRead);
      behind.push_back(shard);
    }
    const redis::Replies replies = redis_->read(pipeline, call);
    for (size_t i = 0; i < behind.size(); ++i) {
      Position& position = from[behind[i]];
      const std::span<const redis::Reply> entries = replies[i].checked().array();
      if (entries.empty()) {
        throw LogGap();
      }
      for (const redis::Reply& entry : entries) {
        if (Position::parse(entry[1][1].string()) != position) {
          throw LogGap();
        }
        position = Position::parse(entry[0].string());
        visit({behind[i], position, static_cast<uint64_t>(entry[1][5].integer()),
               entry[1][3].string()});
      }
    }
  }
}

redis::Pipeline& Store::call_read(redis::Pipeline& pipeline, size_t shard) const {
  static const redis::Script kRead = shard_script(embedded::read_lua);
  return call_script(pipeline, kRead, shard, {keys_.records(shard)});
}

std::vector<std::optional<std::string>> Store::fetch(std::span<const std::string> ids,
                                                     redis::Call& call) const {
  std::vector<std::optional<std::string>> records(ids.size());
  read_records(ids, call, [&](size_t index, const redis::Reply& record, Position /*read_at*/) {
    if (!record.is_nil()) {
      records[index] = record.string();
    }
  });
  return records;
}

std::vector<std::optional<std::string>> Store::fetch_as_of(std::span<const std::string> ids,
                                                           const Positions& positions,
                                                           redis::Call& call) const {
  std::vector<std::optional<std::string>> records(ids.size());
  boost::unordered_flat_map<std::string_view, std::vector<size_t>> read_later;
  std::vector<std::pair<size_t, Position>> reads;
  Positions latest = positions;
  const auto take = [&](size_t index, const redis::Reply& record, Position read_at) {
    if (!record.is_nil()) {
      records[index] = record.string();
    }
    const size_t shard = shard_of(ids[index]);
    if (read_at == positions[shard]) {
      return;
    }
    if (read_at.offset <= positions[shard].offset) {
      throw LogGap();
    }
    read_later[ids[index]].push_back(index);
    if (reads.empty() || reads.back().second != read_at) {
      reads.emplace_back(shard, read_at);
    }
    if (read_at.offset > latest[shard].offset) {
      latest[shard] = read_at;
    }
  };
  if (!read_few_records(*this, ids, call, take)) {
    read_records(ids, call, take);
  }

  // The first change to a record after `positions` holds what it was then.
  read_log_entries(positions, latest, call, [&](const LogEntry& entry) {
    std::erase(reads, std::pair(entry.shard, entry.end));
    for (std::string_view body = entry.body; !body.empty();) {
      const Change change = take_change(body);
      const auto wanted = read_later.find(change.id);
      if (wanted == read_later.end()) {
        continue;
      }
      for (const size_t index : wanted->second) {
        records[index] = change.before ? std::optional(change.before->encode()) : std::nullopt;
      }
      read_later.erase(wanted);
    }
  });
  if (!reads.empty()) {
    throw LogGap();  // One read saw a history that a failover then lost.
  }
  return records;
}

void Store::read_records(std::span<const std::string> ids, redis::Call& call,
                         const RecordVisitor& visit) const {
  const std::vector<std::vector<size_t>> by_shard = group_by_shard(*this, ids);
  std::vector<std::span<const size_t>> unread;
  for (std::span<const size_t> indexes : by_shard) {
    for (; !indexes.empty(); indexes = indexes.subspan(unread.back().size())) {
      unread.push_back(indexes.first(std::min(indexes.size(), kRecordsPerScript)));
    }
  }
  while (!unread.empty()) {
    redis::Pipeline pipeline;
    for (const std::span<const size_t> indexes : unread) {
      call_read(pipeline, shard_of(ids[indexes.front()]));
      for (const size_t index : indexes) {
        pipeline.arg(ids[index]);
      }
    }
    const redis::Replies replies = redis_->read(pipeline, call);
    for (size_t i = 0; i < unread.size(); ++i) {
      const ShardRead read(replies[i]);
      for (size_t j = 0; j < read.records.size(); ++j) {
        visit(unread[i][j], read.records[j], read.head);
      }
      unread[i] = unread[i].subspan(read.records.size());
    }
    std::erase_if(unread, [](std::span<const size_t> indexes) { return indexes.empty(); });
  }
}

Store::Counts Store::count(redis::Call& call) const {
  static const redis::Script kCount = shard_script(embedded::count_lua);
  redis::Pipeline pipeline;
  for (size_t shard = 0; shard < shards(); ++shard) {
    call_script(pipeline, kCount, shard, {keys_.records(shard)});
  }
  Counts counts;
  for (const redis::Reply& reply : redis_->read(pipeline, call)) {
    const int64_t expected = checked(reply)[0].integer();
    if (reply[1].integer() != expected) {
      throw ShardMismatch(
          fmt::format("a shard holds {} records and should hold {}", reply[1].integer(), expected));
    }
    counts.in_redis += expected;
    counts.archived += Position::parse(reply[2].string()).tier.count;
  }
  return counts;
}

}  // namespace riffle::store
