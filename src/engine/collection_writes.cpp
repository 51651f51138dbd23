// The members of Collection that write records.

#include <algorithm>

#include "engine/bulk_write.h"
#include "engine/collection_state.h"
#include "engine/editor.h"
#include "query/binder.h"
#include "query/filter_parser.h"
#include "query/order_key.h"
#include "riffle/collection.h"

namespace riffle {
namespace {

using engine::Backend;
using engine::Editor;

const Precondition kUnconditional;

enum class Effect { inserts, edits, removes };

// Commits make(editor, new_id), and returns the record that it leaves: nothing if the write was
// skipped, and one without JSON for a delete.
template <typename Make>
std::optional<Record> write_one(engine::CollectionState& state,
                                std::span<const std::string> restrictions, Effect effect,
                                const Make& make) {
  redis::Call call = state.catalog().begin_call();
  if (effect == Effect::edits) {
    state.catalog().require_safe(call);
  }
  return state.with_backend(call, [&](Backend& backend) -> std::optional<Record> {
    const int64_t new_id =
        effect == Effect::inserts ? engine::prepare_inserts(state.catalog(), backend, 1, call) : 0;
    Editor editor(backend.store->definition(), restrictions);
    store::Write write = make(editor, new_id);
    backend.writes.apply({&write, 1}, call);
    if (write.outcome == store::Write::Outcome::skipped) {
      return std::nullopt;
    }
    if (write.outcome == store::Write::Outcome::stale) {
      return Record{engine::to_record(backend.schema(), write.id, "", 0).id, "", "", true};
    }
    if (write.outcome != store::Write::Outcome::written) {
      std::rethrow_exception(write.error);
    }
    return engine::to_record(backend.schema(), write.id, write.draft ? write.draft->json : "",
                             write.version);
  });
}

WriteResult all_deleted(WriteResult result) {
  if (result.errors.empty()) {
    return result;
  }
  throw Error(result.errors.front().code, "stopped after deleting " +
                                              std::to_string(result.written) +
                                              " records: " + result.errors.front().cause);
}

// One bad id or version refuses the whole request, before anything is deleted.
void check_deletes(engine::CollectionState& state, std::span<const Id> ids,
                   std::optional<std::string_view> source_version) {
  redis::Call call = state.catalog().begin_call();
  state.with_backend(call, [&](Backend& backend) {
    for (const Id& id : ids) {
      bind_id(id, backend.schema());
    }
    if (source_version) {
      bind_source_version(*source_version, backend.schema());
    }
  });
}

}  // namespace

Record Collection::put(std::string_view json, const Precondition& precondition) const {
  return *write_one(*state_, restrictions_, Effect::inserts, [&](Editor& editor, int64_t new_id) {
    return editor.put(json, new_id, precondition);
  });
}

Record Collection::put_at(const Id& id, std::string_view json,
                          const Precondition& precondition) const {
  return *write_one(*state_, restrictions_, Effect::inserts, [&](Editor& editor, int64_t new_id) {
    return editor.put_at(id, json, new_id, precondition);
  });
}

Record Collection::patch(const Id& id, std::string_view merge_patch,
                         const Precondition& precondition) const {
  return *write_one(*state_, restrictions_, Effect::edits, [&](Editor& editor, int64_t /*new_id*/) {
    return editor.patch(id, merge_patch, precondition);
  });
}

Record Collection::increment(const Id& id, std::string_view amounts,
                             const Precondition& precondition) const {
  return *write_one(*state_, restrictions_, Effect::edits, [&](Editor& editor, int64_t /*new_id*/) {
    return editor.increment(id, amounts, precondition);
  });
}

bool Collection::remove(const Id& id, const Precondition& precondition) const {
  const auto make = [&](Editor& editor, int64_t /*new_id*/) {
    return editor.remove(id, precondition);
  };
  return write_one(*state_, restrictions_, Effect::removes, make).has_value();
}

WriteResult Collection::put_many(std::span<const std::string_view> records) const {
  const engine::BulkWrite bulk{
      .count = records.size(),
      .inserts = true,
      .make = [&](Editor& editor, size_t index,
                  int64_t new_id) { return editor.put(records[index], new_id, kUnconditional); },
      .bytes = [&](size_t index) { return records[index].size(); },
  };
  return engine::apply(bulk, *state_, restrictions_);
}

WriteResult Collection::put_many(std::span<const std::string> records) const {
  return put_many(std::vector<std::string_view>(records.begin(), records.end()));
}

uint64_t Collection::remove_many(std::span<const Id> ids) const {
  check_deletes(*state_, ids, std::nullopt);
  const engine::BulkWrite bulk{
      .count = ids.size(),
      .make = [&](Editor& editor, size_t index,
                  int64_t /*new_id*/) { return editor.remove(ids[index], kUnconditional); },
  };
  return engine::apply(bulk, *state_, restrictions_).written;
}

WriteResult Collection::remove_as_of(std::span<const Id> ids, std::string_view source_version,
                                     const Precondition& precondition) const {
  check_deletes(*state_, ids, source_version);
  const engine::BulkWrite bulk{
      .count = ids.size(),
      .make =
          [&](Editor& editor, size_t index, int64_t /*new_id*/) {
            return editor.remove_as_of(ids[index], source_version, precondition);
          },
  };
  return all_deleted(engine::apply(bulk, *state_, restrictions_));
}

WriteResult Collection::correct(std::span<const Correction> corrections) const {
  const auto make = [&](Editor& editor, size_t index, int64_t new_id) {
    const Correction& correction = corrections[index];
    if (!correction.json.empty()) {
      return editor.put(correction.json, new_id, correction.precondition);
    }
    store::Write write = editor.remove(correction.id, correction.precondition);
    write.is_remembered = false;
    return write;
  };
  const engine::BulkWrite bulk{
      .count = corrections.size(),
      .inserts =
          std::ranges::any_of(corrections, [](const auto& one) { return !one.json.empty(); }),
      .make = make,
      .bytes = [&](size_t index) { return corrections[index].json.size(); },
  };
  return engine::apply(bulk, *state_, restrictions_);
}

uint64_t Collection::remove_matching(std::string_view filter, const Params& params) const {
  redis::Call call = state_->catalog().begin_call();
  std::shared_ptr<const Schema> schema;
  Plan plan;
  const std::vector<std::string> keys = state_->with_backend(call, [&](Backend& backend) {
    schema = backend.store->definition().current.schema;
    if (conjuncts(parse_filter(filter, params, *schema, OptionalParams::refused)).empty()) {
      throw Error(ErrorCode::invalid_filter,
                  "an empty filter would delete every record; drop the collection instead");
    }
    const engine::Restriction restriction(restrictions_, *schema);
    plan = bind_query({.filter = std::string(filter), .params = params}, *schema, name(),
                      restriction.filter());
    return backend.all_keys(plan, call);
  });

  const engine::BulkWrite bulk{
      .count = keys.size(),
      .make =
          [&](Editor& editor, size_t index, int64_t /*new_id*/) {
            return editor.remove_if(id_in_order_key(plan.sort, keys[index]), plan.filter, *schema);
          },
  };
  return all_deleted(engine::apply(bulk, *state_, restrictions_)).written;
}

}  // namespace riffle
