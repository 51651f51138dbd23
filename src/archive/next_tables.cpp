// An alter copies every row, dead ones too, into tables for the next generation. Each step is a
// Move of nothing, so it takes turns with recalls, and those change the tables of both generations.

#include <fmt/core.h>

#include <algorithm>

#include "archive/lookup.h"
#include "archive/move.h"
#include "archive/row_inserter.h"
#include "archive/upkeep.h"
#include "model/row_packer.h"

namespace riffle::archive {
namespace {

class TableCopy {
 public:
  explicit TableCopy(const Archive& archive)
      : archive_(archive), schema_(*archive.store.definition().next->schema), packer_(schema_) {}

  // Returns whether any rows remain.
  bool step() {
    constexpr size_t kStepBytes = size_t{2} << 20;
    redis::Call call(archive_.store.options().timeout);
    Move move(archive_, {}, call);
    const std::vector<Copied> rows = read(move);
    RowInserter inserter(move.connection(), move.tables().back());
    size_t bytes = 1;
    for (const Copied& row : rows) {
      insert(row, inserter);
      bytes += row.stored.size();
    }
    inserter.finish();
    move.commit();
    if (rows.size() < limit_) {
      return false;
    }
    last_ = rows.back();
    limit_ = std::clamp<size_t>(kStepBytes * rows.size() / bytes, 1, 2 * limit_);
    return true;
  }

 private:
  struct Copied {
    std::string id;
    Stay stay;
    std::string stored;
  };

  std::vector<Copied> read(const Move& move) const {
    Statement select(fmt::format("SELECT {}, r.shard, r.born, r.died FROM {} r WHERE r.c0 >= ",
                                 record_columns(archive_.store.schema()),
                                 move.tables().front().records()));
    select.bind_bytes(last_.id).add(" AND (r.c0 > ").bind_bytes(last_.id).add(" OR r.born > ");
    select.bind(last_.stay.born).add(") ORDER BY r.c0, r.born LIMIT ").bind_number(limit_);
    std::vector<Copied> copied;
    for (const auto rows = select.query(move.connection()); rows->next();) {
      const auto [id, record] = stored_record([&](size_t column) { return rows->cell(column); });
      const Stay stay{static_cast<size_t>(rows->integer(4)), rows->integer(5), rows->integer(6)};
      copied.push_back({std::string(id), stay, record.encode()});
    }
    return copied;
  }

  void insert(const Copied& copied, RowInserter& inserter) {
    const auto record = store::StoredRecord::decode(copied.stored);
    Row row;
    try {
      row.reset(packer_.pack(record.json, record.created));
      if (!fits_tables(schema_, row)) {
        throw Error(ErrorCode::limit_exceeded,
                    "a folded text is over the archive's limit of 64 KiB");
      }
    } catch (const Error& error) {
      if (copied.stay.died != 0) {
        return;
      }
      throw Error(
          ErrorCode::invalid_schema,
          fmt::format("the archived record with the id {} does not fit the new schema: {}",
                      value_to_json(schema_.field(kIdColumn).type, copied.id), error.what()));
    }
    inserter.add(copied.stay, record, row);
  }

  Archive archive_;
  const Schema& schema_;
  RowPacker packer_;
  Copied last_;
  size_t limit_ = 16;  // Follows the size of the records.
};

}  // namespace

bool check_can_alter(const Archive& archive, const Schema& next) {
  redis::Call call(archive.store.options().timeout);
  if (!has_moved(archive.store, call)) {
    return false;
  }
  const auto field_of = [](const Schema& of) { return of.field(of.archive()->column).name; };
  if (!next.archive() || field_of(next) != field_of(archive.store.schema())) {
    throw Error(ErrorCode::invalid_schema,
                R"(records have been archived, so an alter can change only "keep" in "archive"; )"
                "export the records and import them into a new collection");
  }
  archive.database.take();
  return true;
}

// No sweep commits once the shards know of the alter, so if nothing has moved by now, nothing will.
void build_next_tables(const Archive& archive) {
  if (!check_can_alter(archive, *archive.store.definition().next->schema)) {
    return;
  }
  for (TableCopy copy(archive); copy.step();) {
  }
}

}  // namespace riffle::archive
