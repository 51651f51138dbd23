// The members of Collection that concern it as a whole.

#include "riffle/collection.h"

#include "archive/sweep.h"
#include "archive/upkeep.h"
#include "engine/collection_state.h"
#include "model/json.h"
#include "model/text.h"
#include "store/alter.h"
#include "store/eviction.h"
#include "store/verify.h"

namespace riffle {
namespace {

void require_unrestricted(const std::vector<std::string>& restrictions) {
  if (restrictions.empty()) {
    return;
  }
  throw Error(ErrorCode::forbidden,
              "this concerns all records, and the access is bound to a filter");
}

// Runs `rebuild`, which may replace the current generation, and clears up after the old one.
template <typename Rebuild>
void replace_generation(engine::CollectionState& state, const Rebuild& rebuild) {
  redis::Call call = state.catalog().begin_call();
  const std::shared_ptr<engine::Backend> before = state.reload(call);
  try {
    rebuild(*before);
  } catch (const store::ShardMismatch& mismatch) {
    throw state.damaged(mismatch);
  }
  call = state.catalog().begin_call();
  if (state.reload(call)->remote != before->remote) {
    before->remote->delete_result_sets(call);
  }
}

}  // namespace

std::string to_json(const Description& description) {
  std::string json;
  ObjectWriter object(json);
  append_quoted(object.member("name"), description.name);
  object.member("count") += std::to_string(description.count);
  object.member("schema") += description.schema;
  if (description.next_schema) {
    object.member("next_schema") += *description.next_schema;
  }
  object.close();
  return json;
}

const std::string& Collection::name() const {
  return state_->name();
}

Description Collection::describe() const {
  redis::Call call = state_->catalog().begin_call();
  state_->reload(call);
  return state_->with_backend(call, [&](engine::Backend& backend) {
    const std::optional<store::Generation>& next = backend.store->definition().next;
    const auto counts = restrictions_.empty() ? backend.store->count(call) : store::Store::Counts();
    return Description{
        .name = name(),
        .schema = backend.schema().json(),
        .count =
            restrictions_.empty() ? counts.in_redis + counts.archived : query({.limit = 0}).total,
        .next_schema = next ? std::optional(next->schema->json()) : std::nullopt,
    };
  });
}

void Collection::alter(std::string_view schema) const {
  require_unrestricted(restrictions_);
  replace_generation(*state_, [&](const engine::Backend& before) {
    Schema next = Schema::parse(schema);
    if (before.archive) {
      archive::check_can_alter(*before.archive, next);
    }
    store::alter(state_->catalog(), name(), std::move(next), [&](const store::Store& store) {
      if (store.schema().archive()) {
        archive::build_next_tables({store, *before.database});
      }
    });
  });
}

void Collection::repair() const {
  require_unrestricted(restrictions_);
  replace_generation(*state_, [&](const engine::Backend& before) {
    if (before.archive) {
      archive::restore_lost_tiers(*before.archive);
    }
    store::repair(state_->catalog(), name(), [&](const store::Store& store) {
      if (!store.schema().archive()) {
        return;
      }
      archive::recount({store, *before.database});
      archive::build_next_tables({store, *before.database});
    });
  });
}

uint64_t Collection::archive() const {
  require_unrestricted(restrictions_);
  for (uint64_t moved = 0;;) {
    redis::Call call = state_->catalog().begin_call();
    const std::shared_ptr<engine::Backend> backend = state_->reload(call);
    if (!backend->archive) {
      throw Error(ErrorCode::invalid_request,
                  "the schema of " + excerpt(name()) + R"( has no "archive")");
    }
    try {
      archive::sweep(*backend->archive, moved);
      return moved;
    } catch (const store::ShardMismatch& mismatch) {
      call = state_->catalog().begin_call();
      state_->replacement(*backend, mismatch, call);
    }
  }
}

std::vector<std::string> Collection::verify() const {
  require_unrestricted(restrictions_);
  while (true) {
    redis::Call call = state_->catalog().begin_call();
    const std::shared_ptr<engine::Backend> backend = state_->reload(call);
    std::vector<std::string> problems = store::verify(*backend->store);
    if (problems.empty() && backend->archive) {
      problems = archive::verify(*backend->archive);
    }

    call = state_->catalog().begin_call();
    if (state_->reload(call) != backend) {
      continue;  // An alter moved the keys meanwhile.
    }
    if (auto risk = store::eviction_risk(backend->store->redis(), call)) {
      problems.push_back(std::move(*risk));
    }
    return problems;
  }
}

bool Collection::load_index() const {
  redis::Call call = state_->catalog().begin_call();
  return state_->with_backend(call, [&](engine::Backend& backend) {
    try {
      return backend.local && backend.local->wait_until_loaded();
    } catch (const store::ShardMismatch&) {
      call = state_->catalog().begin_call();  // A load may outlast the timeout.
      throw;
    }
  });
}

Collection Collection::restricted_to(std::string_view filter) const {
  Collection restricted = *this;
  if (!trimmed(filter).empty()) {
    restricted.restrictions_.emplace_back(filter);
  }
  return restricted;
}

}  // namespace riffle
