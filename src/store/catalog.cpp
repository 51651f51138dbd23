#include "store/catalog.h"

#include <fmt/core.h>

#include <algorithm>

#include "catalog_replace.lua.h"
#include "model/text.h"
#include "store/random_token.h"
#include "store/shard_setup.h"

namespace riffle::store {
namespace {

Error unknown_collection(std::string_view name) {
  return {ErrorCode::unknown_collection, "there is no collection named " + excerpt(name)};
}

// A collection in a newer format is listed, so that using it explains what is wrong.
bool is_listed(std::string_view entry) {
  JsonParser parser;
  return parser.parse(entry, ErrorCode::data_loss).find("dropping") == nullptr;
}

}  // namespace

Catalog::Catalog(std::string_view url, Options options)
    : options_(std::move(options)),
      redis_(std::make_shared<redis::Client>(url, options_)),
      key_(catalog_key(options_.prefix)) {
  if (options_.prefix.find_first_of("{}") != std::string::npos) {
    throw Error(ErrorCode::invalid_setting,
                "the prefix cannot hold { or }, which would change the keys' Cluster slots");
  }
  if (options_.timeout.count() <= 0 || options_.timeout > std::chrono::hours(24 * 365)) {
    throw Error(ErrorCode::invalid_setting, "the timeout must be above 0 and at most a year");
  }
}

std::optional<Definition> Catalog::find(std::string_view name, redis::Call& call) const {
  redis::Pipeline pipeline;
  pipeline.command("HGET", key_).arg(name);
  const redis::Replies replies = redis_->read(pipeline, call);
  if (replies[0].checked().is_nil()) {
    return std::nullopt;
  }
  return Definition::parse(name, replies[0].string());
}

Definition Catalog::get(std::string_view name, redis::Call& call) const {
  std::optional<Definition> definition = find(name, call);
  if (!definition || definition->dropping) {
    throw unknown_collection(name);
  }
  return std::move(*definition);
}

std::vector<std::string> Catalog::names(redis::Call& call) const {
  redis::Pipeline pipeline;
  pipeline.command("HGETALL", key_);
  const redis::Replies replies = redis_->read(pipeline, call);
  const std::span<const redis::Reply> pairs = replies[0].checked().array();
  std::vector<std::string> names;
  for (size_t i = 0; i < pairs.size(); i += 2) {
    if (is_listed(pairs[i + 1].string())) {
      names.emplace_back(pairs[i].string());
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

// The shards are made before the entry, so whoever finds the entry finds them.
Definition Catalog::get_or_create(std::string_view name, Schema schema, redis::Call& call) {
  require_valid_name(name);
  Definition created;
  created.name = name;
  created.revision = 1;
  created.current = {created.revision, std::make_shared<const Schema>(std::move(schema))};
  std::optional<Store> shards;
  while (true) {
    std::optional<Definition> existing = find(name, call);
    if (existing && existing->dropping) {
      finish_drop(*existing, call);
      continue;
    }
    if (existing) {
      if (shards && existing->epoch != created.epoch) {
        delete_shards(*shards, call);
      }
      return std::move(*existing);
    }
    require_safe(call);
    created.epoch = fmt::format("{:012x}", random_token() >> 14);
    if (shards) {
      delete_shards(*shards, call);
    }
    initialize_shards(shards.emplace(open(created)), call);
    if (replace(nullptr, &created, call)) {
      return created;
    }
  }
}

// The entry is marked first and removed last, so a crash leaves neither a part of a collection in
// view nor keys that nothing names.
Definition Catalog::drop(std::string_view name, redis::Call& call,
                         const DropElsewhere& drop_elsewhere) const {
  while (true) {
    const std::optional<Definition> definition = find(name, call);
    if (!definition) {
      throw unknown_collection(name);
    }
    Definition marked = *definition;
    marked.dropping = true;
    if (!replace(&*definition, &marked, call)) {
      continue;
    }
    finish_drop(marked, call, drop_elsewhere);
    return marked;
  }
}

void Catalog::finish_drop(const Definition& definition, redis::Call& call,
                          const DropElsewhere& drop_elsewhere) const {
  try {
    delete_shards(open(definition), call);
    if (drop_elsewhere) {
      drop_elsewhere(definition);
    }
  } catch (const Error& error) {
    throw Error(ErrorCode::outcome_unknown,
                fmt::format("{} is dropped, but not all its data is deleted; drop it again: {}",
                            excerpt(definition.name), error.what()));
  }
  replace(&definition, nullptr, call);
}

bool Catalog::replace(const Definition* expected, const Definition* replacement,
                      redis::Call& call) const {
  static const redis::Script kReplace{std::string(embedded::catalog_replace_lua)};
  const auto entry = [](const Definition* definition) {
    return definition != nullptr ? definition->to_json() : "";
  };
  const std::string& name = (expected != nullptr ? expected : replacement)->name;
  redis::Pipeline pipeline;
  pipeline.script(kReplace, {&key_, 1}).arg(name).arg(entry(expected)).arg(entry(replacement));
  for (bool may_have_run = false;; may_have_run = true) {
    const redis::Replies replies = redis_->write(pipeline, call);
    const redis::Reply::Kind kind = replies[0].kind();
    if (kind == redis::Reply::Kind::integer ||
        (kind == redis::Reply::Kind::error && !may_have_run)) {
      return replies[0].checked().integer() == 1;
    }
    if (kind == redis::Reply::Kind::error || call.expired()) {
      throw Error(ErrorCode::outcome_unknown,
                  fmt::format("the reply from Redis at {} was lost, so the change to {} may or may "
                              "not have happened",
                              redis_->address(), excerpt(name)));
    }
  }
}

}  // namespace riffle::store
