#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "riffle/page.h"
#include "riffle/query.h"
#include "riffle/record.h"

namespace riffle {

namespace engine {
class CollectionState;
}

struct Description {
  std::string name;
  std::string schema;  // As JSON, in the form that Client::create takes.
  uint64_t count = 0;
  std::optional<std::string> next_schema;  // Of an alter that has not finished.
};

std::string to_json(const Description& description);

// Every match of a query, a batch at a time. A record that stays unchanged meanwhile comes exactly
// once. Not thread-safe.
class Export {
 public:
  explicit Export(std::function<std::vector<std::string>()> next) : next_(std::move(next)) {}

  // The next records, in order. Empty only at the end.
  std::vector<std::string> next() { return next_(); }

 private:
  std::function<std::vector<std::string>()> next_;
};

// A handle to the collection of one name. Thread-safe, cheap to copy, and free to outlive its
// Client. Every call throws `unknown_collection` while no such collection exists.
class Collection {
 public:
  const std::string& name() const;
  Description describe() const;

  Page query(const Query& query) const;

  // Uses the query's filter, params, sort and fields.
  Export export_records(const Query& query) const;

  std::optional<Record> get(const Id& id) const;

  // Inserts or replaces one record, and returns it as stored.
  Record put(std::string_view json, const Precondition& precondition = {}) const;

  // The same under `id`, which the record may omit but not contradict.
  Record put_at(const Id& id, std::string_view json, const Precondition& precondition = {}) const;

  // Atomic for each record, and the last of a repeated id wins. A refused record stops no other.
  WriteResult put_many(std::span<const std::string_view> records) const;
  WriteResult put_many(std::span<const std::string> records) const;

  // Applies a JSON merge patch (RFC 7386). Throws `unknown_record` if there is none to patch.
  Record patch(const Id& id, std::string_view merge_patch,
               const Precondition& precondition = {}) const;

  // Adds `amounts`, such as {"sales": 1}, atomically. An absent member counts as 0.
  Record increment(const Id& id, std::string_view amounts,
                   const Precondition& precondition = {}) const;

  // Each returns what it deleted. The filter is checked again as each record goes, and may be
  // neither empty nor have an optional param.
  bool remove(const Id& id, const Precondition& precondition = {}) const;
  uint64_t remove_many(std::span<const Id> ids) const;
  uint64_t remove_matching(std::string_view filter, const Params& params = {}) const;

  // Deletes as of `source_version`, a value of the schema's `version` such as "7", where the others
  // delete as of each record's own. For a day, puts that are no later are stale, even to an id that
  // had no record. `written` counts the records deleted.
  WriteResult remove_as_of(std::span<const Id> ids, std::string_view source_version,
                           const Precondition& precondition = {}) const;

  // As put_many. These deletes are not remembered, so a later correction can undo them.
  WriteResult correct(std::span<const Correction> corrections) const;

  // Changes the schema while the old one keeps answering. After a crash, call it again.
  void alter(std::string_view schema) const;

  // Moves the records that are past the schema's `keep` to Options::archive_url, and returns how
  // many. It changes no answer, and is safe to stop at any point or to run twice at once.
  uint64_t archive() const;

  // Lists how rows, views and counts disagree with the records, and why this Redis is unsafe.
  std::vector<std::string> verify() const;

  // Rebuilds rows, views and counts from the records.
  void repair() const;

  // Blocks until the local engine has loaded its index, or found that it does not fit the budget.
  // Returns whether the local engine now answers.
  bool load_index() const;

  // Builds the query's result set now, and keeps it current for as long as the Client lives.
  void keep_warm(const Query& query) const;

  // A handle through which records that do not match `filter` cannot be seen, counted, changed or
  // created. It refuses alter, archive, verify and repair.
  Collection restricted_to(std::string_view filter) const;

 private:
  friend class Client;
  explicit Collection(std::shared_ptr<engine::CollectionState> state) : state_(std::move(state)) {}

  std::shared_ptr<engine::CollectionState> state_;
  std::vector<std::string> restrictions_;
};

}  // namespace riffle
