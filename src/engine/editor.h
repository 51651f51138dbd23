#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/restriction.h"
#include "model/schema.h"
#include "query/filter.h"
#include "riffle/record.h"
#include "store/draft.h"
#include "store/write.h"

namespace riffle::engine {

// A record as callers see it.
Record to_record(const Schema& schema, std::string_view id, std::string_view json,
                 uint64_t version);

// Turns what a caller asks for into store::Writes under one definition and one restriction.
// The definition, the arguments and the editor itself must outlive the writes.
class Editor {
 public:
  Editor(const store::Definition& definition, std::span<const std::string> restrictions);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  // Where the schema adds ids, a record without one gets `new_id`.
  store::Write put(std::string_view json, int64_t new_id, const Precondition& precondition);
  store::Write put_at(const Id& id, std::string_view json, int64_t new_id,
                      const Precondition& precondition);

  store::Write patch(const Id& id, std::string_view merge_patch, const Precondition& precondition);
  store::Write increment(const Id& id, std::string_view amounts, const Precondition& precondition);

  store::Write remove(const Id& id, const Precondition& precondition);
  store::Write remove_as_of(const Id& id, std::string_view source_version,
                            const Precondition& precondition);

  // Throws `conflict` unless `schema`, which the filter is bound to, is still the collection's.
  store::Write remove_if(std::string id, const Filter& filter, const Schema& schema);

 private:
  using Current = std::optional<store::StoredRecord>;

  store::Write put_draft(store::Draft draft, int64_t new_id, bool has_new_id,
                         const Precondition& precondition);
  store::Write edit(const Id& id, std::function<std::string(std::string_view json)> change,
                    const Precondition& precondition);
  const Json& parse_edit(std::string_view json, std::string_view what);

  // Checks the precondition, and returns whether there is a record that the caller may see.
  bool check(const Current& current, const Precondition& precondition);
  void require_admitted(const store::Draft& draft, int64_t created);

  const Schema& schema_;
  Restriction restriction_;
  store::Drafter drafter_;
  JsonParser edit_parser_;
};

}  // namespace riffle::engine
