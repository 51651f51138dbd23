#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/json.h"
#include "model/timestamp.h"
#include "model/value.h"
#include "riffle/error.h"

namespace riffle {

// A field's place in Schema::fields(), and in every row.
using Column = size_t;
inline constexpr Column kIdColumn = 0;

inline constexpr std::string_view kAddedIdName = "_id";
inline constexpr std::string_view kCreatedName = "_created";

struct Field {
  std::string name;
  Type type = Type::text;
  bool is_list = false;
};

struct SortKey {
  Column column = kIdColumn;
  bool descending = false;

  bool operator==(const SortKey&) const = default;
};

// A total order: its last key, and no other, is the id. No key is a list.
using Sort = std::vector<SortKey>;

struct View {
  std::vector<Column> by;  // At most one is a list.
  Sort sort;
};

// Records whose time in `column` is more than `keep` ago may move to the archive.
struct ArchiveRule {
  Column column = kIdColumn;
  std::chrono::seconds keep{};
};

// Immutable once parsed.
class Schema {
 public:
  static constexpr size_t kDefaultShards = 16;

  // Throws `invalid_schema` or `limit_exceeded`.
  static Schema parse(std::string_view json);

  // The same for schemas that differ only in spacing or in spelling out a default.
  const std::string& json() const { return json_; }

  // The id, then the other declared fields in order, then `_created`.
  const std::vector<Field>& fields() const { return fields_; }
  const Field& field(Column column) const { return fields_[column]; }
  Column created_column() const { return fields_.size() - 1; }

  std::optional<Column> find(std::string_view name) const;

  // For messages: says that `name` is no field, and which one was probably meant.
  std::string unknown_field(std::string_view name) const;

  // Reads "-score,name", and adds the id. Throws an Error with `code`.
  Sort parse_sort(std::string_view text, ErrorCode code) const;

  // What parse_sort reads, with the id spelt out only where it would not be added.
  std::string sort_to_string(const Sort& sort) const;

  // Whether the id is an `_id` that Riffle adds.
  bool adds_id() const { return adds_id_; }

  const std::vector<View>& views() const { return views_; }
  size_t shards() const { return shards_; }
  const TimeZone& time_zone() const { return time_zone_; }
  std::optional<uint64_t> max_offset() const { return max_offset_; }

  // The int or timestamp field by which the source system orders its writes to one record.
  std::optional<Column> version() const { return version_; }

  const std::optional<ArchiveRule>& archive() const { return archive_; }

  // Whether records mean the same under both, whatever the order of the fields.
  bool same_as(const Schema& other) const;

  // Throws `invalid_schema` if `next` changes what an alter cannot.
  void check_alterable_to(const Schema& next) const;

 private:
  friend class SchemaParser;
  Schema() = default;

  std::string to_json(const std::vector<Column>& order) const;

  std::string json_;
  std::vector<Field> fields_;
  std::vector<Column> by_name_;
  std::vector<View> views_;
  bool adds_id_ = false;
  size_t shards_ = kDefaultShards;
  std::string time_zone_name_ = "UTC";
  TimeZone time_zone_;
  std::optional<uint64_t> max_offset_;
  std::optional<Column> version_;
  std::optional<ArchiveRule> archive_;
  std::string keep_text_;
};

}  // namespace riffle
