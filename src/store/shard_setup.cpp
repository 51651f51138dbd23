#include "store/shard_setup.h"

#include <sstream>

#include "advance.lua.h"
#include "initialize.lua.h"
#include "shorten_log.lua.h"
#include "start_generation.lua.h"
#include "store/random_token.h"

namespace riffle::store {
namespace {

redis::Script setup_script(std::string_view source) {
  return logging_script(std::string(embedded::start_generation_lua).append(source));
}

// `started` is the number, and the number of views, of every generation that the shard has had.
void append_started(std::vector<std::string>& keys, const Keys& names, size_t shard,
                    const redis::Reply& started) {
  std::istringstream numbers(started.checked().is_nil() ? "" : std::string(started.string()));
  for (uint64_t generation = 0, views = 0; numbers >> generation >> views;) {
    names.append_derived(keys, shard, generation, views);
  }
}

template <typename AddCommand>
void on_every_shard(const Store& store, redis::Call& call, const AddCommand& add_command) {
  redis::Pipeline pipeline;
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    add_command(pipeline, shard);
  }
  for (const redis::Reply& reply : store.redis().write_repeatable(pipeline, call)) {
    checked(reply);
  }
}

void unlink_keys(redis::Pipeline& pipeline, const std::vector<std::string>& keys) {
  pipeline.command("UNLINK", keys.front());
  for (size_t i = 1; i < keys.size(); ++i) {
    pipeline.arg(keys[i]);
  }
}

}  // namespace

void initialize_shards(const Store& store, redis::Call& call) {
  static const redis::Script kInitialize = setup_script(embedded::initialize_lua);
  const Definition& definition = store.definition();
  on_every_shard(store, call, [&](redis::Pipeline& pipeline, size_t shard) {
    std::vector<std::string> keys = {store.keys().log(shard), store.keys().records(shard)};
    store.keys().append_derived(keys, shard, definition.current);
    const size_t first_new_key = definition.next ? keys.size() + 3 : 5;
    if (definition.next) {
      store.keys().append_derived(keys, shard, *definition.next);
    }
    store.call_script(pipeline, kInitialize, shard, std::move(keys))
        .arg(definition.revision)
        .arg(kFormatVersion)
        .arg(random_token())
        .arg(store.shard_log_bytes())
        .arg(first_new_key);
  });
}

void advance_shards(const Store& store, redis::Call& call) {
  static const redis::Script kAdvance = setup_script(embedded::advance_lua);
  const Definition& definition = store.definition();
  on_every_shard(store, call, [&](redis::Pipeline& pipeline, size_t shard) {
    std::vector<std::string> keys = {store.keys().log(shard)};
    if (definition.next) {
      store.keys().append_derived(keys, shard, *definition.next);
    }
    store.call_script(pipeline, kAdvance, shard, std::move(keys))
        .arg(definition.revision)
        .arg(definition.next ? definition.next->number : 0)
        .arg(random_token())
        .arg(store.shard_log_bytes());
  });
}

bool is_at_revision(const Store& store, const ShardRead& read, redis::Call& call) {
  if (read.revision == store.definition().revision) {
    return true;
  }
  redis::Pipeline pipeline;
  pipeline.command("HGET", catalog_key(store.options().prefix)).arg(store.definition().name);
  const redis::Replies replies = store.redis().read(pipeline, call);
  if (read.revision > store.definition().revision || replies[0].is_nil() ||
      replies[0].string() != store.definition().to_json()) {
    throw ShardMismatch("the schema has changed");
  }
  advance_shards(store, call);
  return false;
}

void delete_retired_generation(const Store& store, redis::Call& call) {
  const std::optional<Generation>& retired = store.definition().retired;
  if (!retired) {
    return;
  }
  on_every_shard(store, call, [&](redis::Pipeline& pipeline, size_t shard) {
    std::vector<std::string> keys;
    store.keys().append_derived(keys, shard, *retired);
    unlink_keys(pipeline, keys);
  });
}

void shorten_logs(const Store& store, uint64_t bytes, redis::Call& call) {
  static const redis::Script kShorten = logging_script(embedded::shorten_log_lua);
  on_every_shard(store, call, [&](redis::Pipeline& pipeline, size_t shard) {
    store.call_script(pipeline, kShorten, shard, {store.keys().log(shard)})
        .arg(random_token())
        .arg(bytes / store.shards());
  });
}

void delete_shards(const Store& store, redis::Call& call) {
  const Definition& definition = store.definition();
  const Keys& names = store.keys();
  redis::Pipeline question;
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    question.command("HGET", names.state(shard)).arg("started");
  }
  const redis::Replies started = store.redis().read(question, call);

  on_every_shard(store, call, [&](redis::Pipeline& pipeline, size_t shard) {
    std::vector<std::string> keys = {names.state(shard), names.head(shard), names.log(shard),
                                     names.records(shard)};
    append_started(keys, names, shard, started[shard]);
    // The catalog's word stands in for a state that is lost.
    for (const auto& generation :
         {std::optional(definition.current), definition.next, definition.retired}) {
      if (generation) {
        names.append_derived(keys, shard, *generation);
      }
    }
    unlink_keys(pipeline, keys);
  });
}

}  // namespace riffle::store
