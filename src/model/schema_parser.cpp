#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "model/limits.h"
#include "model/members.h"
#include "model/schema.h"
#include "model/text.h"

namespace riffle {

class SchemaParser {
 public:
  explicit SchemaParser(const Json& json)
      : members_(
            json, "a schema",
            {"id", "fields", "views", "shards", "timezone", "max_offset", "version", "archive"},
            kCode) {}

  Schema parse() && {
    read_fields();
    read_settings();
    read_version();
    if (const Json* archive = members_.any("archive")) {
      read_archive(*archive);
    }
    const std::span<const Json> views = members_.array("views");
    require_at_most(views.size(), limits::kViews, "views");
    for (const Json& view : views) {
      schema_.views_.push_back(read_view(view));
    }

    std::vector<Column> in_order(schema_.fields_.size());
    std::iota(in_order.begin(), in_order.end(), 0);
    schema_.json_ = schema_.to_json(in_order);
    return std::move(schema_);
  }

 private:
  static constexpr ErrorCode kCode = ErrorCode::invalid_schema;

  static void require_at_most(size_t count, size_t limit, std::string_view what) {
    if (count <= limit) {
      return;
    }
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("the schema has {} {}, over the limit of {}", count, what, limit));
  }

  Field read_field(const Json& declaration) const {
    const std::string_view name = declaration.key;
    require_at_most(name.size(), limits::kFieldNameBytes, "bytes in one field's name");
    if (name.empty() || name.find('`') != std::string_view::npos) {
      throw Error(kCode,
                  fmt::format("a field's name cannot be empty or hold a backtick, as {} does",
                              excerpt(name)));
    }
    if (name == kCreatedName || (name == kAddedIdName && schema_.adds_id_)) {
      throw Error(kCode, fmt::format("the field name {} is reserved", excerpt(name)));
    }

    std::string_view type_name = declaration.text;
    const bool is_list = type_name.ends_with("[]");
    if (is_list) {
      type_name.remove_suffix(2);
    }
    for (const Type type :
         {Type::text, Type::keyword, Type::integer, Type::real, Type::boolean, Type::timestamp}) {
      if (type_name == to_string(type)) {
        return {std::string(name), type, is_list};
      }
    }
    members_.refuse(declaration,
                    "one of the types text, keyword, int, float, bool and timestamp, with [] "
                    "after it for a list");
  }

  void read_fields() {
    if (members_.any("fields") == nullptr) {
      throw Error(kCode, "a schema needs \"fields\"");
    }
    const std::span<const Json> declarations = members_.object("fields");
    require_at_most(declarations.size(), limits::kFields, "fields");
    const std::optional<std::string_view> id = members_.string("id");
    schema_.adds_id_ = !id;

    std::vector<Field>& fields = schema_.fields_;
    if (!id) {
      fields.push_back({std::string(kAddedIdName), Type::integer});
    }
    for (const Json& declaration : declarations) {
      fields.insert(declaration.key == id ? fields.begin() : fields.end(), read_field(declaration));
    }
    fields.push_back({std::string(kCreatedName), Type::timestamp});
    index_names();

    if (id && !schema_.find(*id)) {
      throw Error(kCode, "the id is an " + schema_.unknown_field(*id));
    }
    const Field& first = fields.front();
    const bool can_be_id = first.type == Type::integer || first.type == Type::keyword;
    if (id && (first.name != *id || first.is_list || !can_be_id)) {
      throw Error(kCode, fmt::format("the id {} must be an int or keyword field", excerpt(*id)));
    }
  }

  void index_names() {
    const auto name_of = [this](Column column) -> std::string_view {
      return schema_.field(column).name;
    };
    std::vector<Column>& by_name = schema_.by_name_;
    by_name.resize(schema_.fields_.size());
    std::iota(by_name.begin(), by_name.end(), 0);
    std::ranges::sort(by_name, {}, name_of);
    if (const auto twin = std::ranges::adjacent_find(by_name, {}, name_of); twin != by_name.end()) {
      throw Error(kCode, fmt::format("the field {} is declared twice", excerpt(name_of(*twin))));
    }
  }

  void read_settings() {
    schema_.max_offset_ = members_.count("max_offset");
    schema_.shards_ = members_.count("shards").value_or(Schema::kDefaultShards);
    if (schema_.shards_ == 0) {
      throw Error(kCode, "\"shards\" must be at least 1");
    }
    require_at_most(schema_.shards_, limits::kShards, "shards");

    if (const std::optional<std::string_view> name = members_.string("timezone")) {
      const std::optional<TimeZone> zone = TimeZone::load(*name);
      if (!zone) {
        members_.refuse(*members_.any("timezone"), "a name such as \"Asia/Shanghai\"");
      }
      schema_.time_zone_ = *zone;
      schema_.time_zone_name_ = *name;
    }
  }

  void read_version() {
    const std::optional<std::string_view> name = members_.string("version");
    if (!name) {
      return;
    }
    const std::optional<Column> column = schema_.find(*name);
    if (!column) {
      throw Error(kCode, "the version is an " + schema_.unknown_field(*name));
    }
    const Field& field = schema_.field(*column);
    if ((field.type != Type::integer && field.type != Type::timestamp) || field.is_list ||
        *column == kIdColumn || *column == schema_.created_column()) {
      throw Error(kCode, fmt::format("the version {} must be an int or timestamp field other than "
                                     "the id and _created",
                                     excerpt(*name)));
    }
    schema_.version_ = column;
  }

  void read_archive(const Json& json) {
    const Members members(json, "\"archive\"", {"field", "keep"}, kCode);
    const std::optional<std::string_view> name = members.string("field");
    const std::optional<std::string_view> keep = members.string("keep");
    if (!name || !keep) {
      throw Error(kCode, R"("archive" needs "field" and "keep")");
    }
    const std::optional<Column> column = schema_.find(*name);
    if (!column) {
      throw Error(kCode, "the archive is by an " + schema_.unknown_field(*name));
    }
    if (schema_.field(*column).type != Type::timestamp || schema_.field(*column).is_list) {
      throw Error(kCode, fmt::format("the archive's field {} must be a timestamp", excerpt(*name)));
    }

    constexpr int64_t kLongestKeep = 1000 * 365 * int64_t{86'400};
    for (const auto& [unit, seconds] : {std::pair('s', 1), {'m', 60}, {'h', 3600}, {'d', 86'400}}) {
      if (!keep->ends_with(unit)) {
        continue;
      }
      const int64_t count = parse_integer(keep->substr(0, keep->size() - 1)).value_or(-1);
      if (count < 0 || count > kLongestKeep / seconds) {
        break;
      }
      schema_.archive_ = {*column, std::chrono::seconds(count * seconds)};
      schema_.keep_text_ = *keep;
      return;
    }
    members.refuse(*members.any("keep"), "a whole number and s, m, h or d, such as \"90d\"");
  }

  View read_view(const Json& json) const {
    const Members members(json, "a view", {"by", "sort"}, kCode);
    View view{{}, schema_.parse_sort(members.string("sort").value_or(""), kCode)};
    size_t lists = 0;
    for (const std::string& name : members.strings("by").value_or(std::vector<std::string>())) {
      const std::optional<Column> column = schema_.find(name);
      if (!column) {
        throw Error(kCode, "a view is by an " + schema_.unknown_field(name));
      }
      if (std::ranges::count(view.by, *column) != 0) {
        throw Error(kCode, fmt::format("a view is by {} twice", excerpt(name)));
      }
      lists += schema_.field(*column).is_list ? 1 : 0;
      view.by.push_back(*column);
    }
    require_at_most(lists, 1, "lists in one view's \"by\"");
    return view;
  }

  Members members_;
  Schema schema_;
};

Schema Schema::parse(std::string_view json) {
  if (json.size() > limits::kSchemaBytes) {
    throw Error(ErrorCode::limit_exceeded, "the schema is over the limit of 1 MiB");
  }
  JsonParser parser;
  return SchemaParser(parser.parse(json, ErrorCode::invalid_schema)).parse();
}

}  // namespace riffle
