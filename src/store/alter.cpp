// An alter builds a second generation of rows and views beside the first:
//
//   1. Propose. The catalog names the next generation, and each shard advances. From then on every
//      write to the shard keeps both generations.
//   2. Backfill. Each older record gets its row, on condition that it has not changed. A shard is
//      sealed once its rows number as many as its records, and writers keep it so.
//   3. Publish. The catalog makes the next generation current, each shard advances again, and the
//      old generation is deleted.
//
// Every step is safe to repeat, and readers only ever use a generation that a shard holds whole.

#include "store/alter.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "model/text.h"
#include "seal.lua.h"
#include "store/commit.h"
#include "store/record_walk.h"
#include "store/shard_setup.h"

namespace riffle::store {
namespace {

class Alteration {
 public:
  Alteration(Catalog& catalog, std::string_view name, const BuildElsewhere& build)
      : catalog_(catalog), build_elsewhere_(build) {
    redis::Call call = catalog.begin_call();
    catalog.require_safe(call);
    store_.emplace(catalog.open(catalog.get(name, call)));
  }

  void alter(Schema schema) {
    store_->schema().check_alterable_to(schema);
    settle();
    const std::optional<Generation> unfinished = store_->definition().next;
    if (!unfinished || !unfinished->schema->same_as(schema)) {
      if (unfinished) {
        abandon();
      }
      if (store_->schema().same_as(schema)) {
        return;
      }
      propose(std::make_shared<const Schema>(std::move(schema)));
      settle();
    }
    build_and_publish();
  }

  void repair() {
    redis::Call call = catalog_.begin_call();
    delete_retired_generation(*store_, call);
    propose(store_->definition().current.schema);
    initialize_shards(*store_, call);
    delete_retired_generation(*store_, call);
    build_and_publish();
  }

  // Another alter or a drop has overtaken this one, or else the shard is damaged.
  [[noreturn]] void refuse(const ShardMismatch& mismatch) const {
    redis::Call call = catalog_.begin_call();
    const Definition& mine = store_->definition();
    if (catalog_.get(mine.name, call).to_json() == mine.to_json()) {
      throw mismatch;
    }
    throw overtaken();
  }

 private:
  Error overtaken() const {
    return {ErrorCode::conflict, fmt::format("another alter of {} overtook this one",
                                             excerpt(store_->definition().name))};
  }

  // A failover can leave a shard ahead of the catalog, or lose an alter that some client still
  // remembers. Counting from the clock keeps that alter's number from naming another schema.
  uint64_t unused_revision() const {
    redis::Call call = catalog_.begin_call();
    redis::Pipeline pipeline;
    for (size_t shard = 0; shard < store_->shards(); ++shard) {
      pipeline.command("HGET", store_->keys().state(shard)).arg("revision");
    }
    uint64_t newest = store_->definition().revision;
    for (const redis::Reply& reply : store_->redis().read(pipeline, call)) {
      if (!reply.checked().is_nil()) {
        newest = std::max<uint64_t>(newest, reply.integer());
      }
    }
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::max<uint64_t>(newest + 1, now / std::chrono::milliseconds(1));
  }

  void replace_definition(Definition definition) {
    redis::Call call = catalog_.begin_call();
    if (!catalog_.replace(&store_->definition(), &definition, call)) {
      throw overtaken();
    }
    store_.emplace(catalog_.open(std::move(definition)));
  }

  // Makes the shards follow the catalog.
  void settle() {
    redis::Call call = catalog_.begin_call();
    advance_shards(*store_, call);
    delete_retired_generation(*store_, call);
  }

  void propose(std::shared_ptr<const Schema> schema) {
    const uint64_t revision = unused_revision();
    Definition definition = store_->definition();
    definition.revision = revision;
    definition.retired = std::exchange(definition.next, Generation{revision, std::move(schema)});
    replace_definition(std::move(definition));
  }

  void abandon() { conclude(store_->definition().current, *store_->definition().next); }

  void conclude(const Generation& kept, const Generation& retired) {
    Definition definition = store_->definition();
    ++definition.revision;
    definition.current = kept;
    definition.retired = retired;
    definition.next.reset();
    replace_definition(std::move(definition));
    settle();
  }

  void build_and_publish() {
    // Only a restart or a failover during a walk makes it miss records.
    constexpr int kMostWalks = 8;
    for (size_t shard = 0; shard < store_->shards(); ++shard) {
      for (int walks = 0; !seal(shard); ++walks) {
        if (walks == kMostWalks) {
          throw ShardMismatch("a shard's count disagrees with its records");
        }
        backfill(shard);
      }
    }
    try {
      build_elsewhere_(*store_);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::invalid_schema) {
        abandon();
      }
      throw;
    }
    conclude(*store_->definition().next, store_->definition().current);
  }

  bool seal(size_t shard) const {
    static const redis::Script kSeal = shard_script(embedded::seal_lua);
    redis::Call call = catalog_.begin_call();
    redis::Pipeline pipeline;
    store_->call_script(pipeline, kSeal, shard, {})
        .arg(store_->definition().revision)
        .arg(store_->definition().next->number);
    return checked(store_->redis().write_repeatable(pipeline, call)[0]).integer() == 1;
  }

  // In chunk order, so that each chunk is written about once.
  std::vector<std::pair<uint64_t, std::string>> ids_by_chunk(size_t shard) const {
    std::vector<std::pair<uint64_t, std::string>> ids;
    RecordWalk walk(*store_, shard);
    for (bool more = true; more;) {
      redis::Call call = catalog_.begin_call();
      more = walk.step(call, [&](std::string_view id, const StoredRecord& record) {
        ids.emplace_back(record.chunk, id);
      });
    }
    std::sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
  }

  void backfill(size_t shard) {
    const std::vector<std::pair<uint64_t, std::string>> ids = ids_by_chunk(shard);
    for (size_t first = 0; first < ids.size(); first += kRecordsPerScript) {
      std::vector<Write> writes(std::min(kRecordsPerScript, ids.size() - first));
      std::vector<Write*> pending;
      for (Write& write : writes) {
        write = {.id = ids[first + pending.size()].second, .is_backfill = true};
        pending.push_back(&write);
      }
      redis::Call call = catalog_.begin_call();
      commit(*store_, pending, call);
      for (const Write& write : writes) {
        if (write.outcome == Write::Outcome::failed) {
          std::rethrow_exception(write.error);
        }
        if (write.outcome == Write::Outcome::refused) {
          abandon_because_of(write);
        }
      }
    }
  }

  [[noreturn]] void abandon_because_of(const Write& write) {
    abandon();
    throw Error(ErrorCode::invalid_schema,
                fmt::format("the record with the id {} does not fit the new schema: {}",
                            value_to_json(store_->schema().field(kIdColumn).type, write.id),
                            write.refusal().what()));
  }

  Catalog& catalog_;
  const BuildElsewhere& build_elsewhere_;
  std::optional<Store> store_;
};

}  // namespace

void alter(Catalog& catalog, std::string_view name, Schema schema, const BuildElsewhere& build) {
  Alteration alteration(catalog, name, build);
  try {
    alteration.alter(std::move(schema));
  } catch (const ShardMismatch& mismatch) {
    alteration.refuse(mismatch);
  }
}

void repair(Catalog& catalog, std::string_view name, const BuildElsewhere& build) {
  Alteration alteration(catalog, name, build);
  try {
    alteration.repair();
  } catch (const ShardMismatch& mismatch) {
    alteration.refuse(mismatch);
  }
}

}  // namespace riffle::store
