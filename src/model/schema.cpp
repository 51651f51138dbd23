#include "model/schema.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/limits.h"
#include "model/text.h"

namespace riffle {
namespace {

// Removes the text up to the first comma that is outside backticks, and the comma.
std::string_view take_sort_key(std::string_view& text) {
  size_t end = 0;
  for (bool in_backticks = false; end < text.size() && (in_backticks || text[end] != ','); ++end) {
    in_backticks ^= text[end] == '`';
  }
  const std::string_view key = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return trimmed(key);
}

}  // namespace

std::optional<Column> Schema::find(std::string_view name) const {
  const auto found = std::ranges::partition_point(
      by_name_, [&](Column column) { return fields_[column].name < name; });
  if (found == by_name_.end() || fields_[*found].name != name) {
    return std::nullopt;
  }
  return *found;
}

std::string Schema::unknown_field(std::string_view name) const {
  std::vector<std::string_view> names;
  names.reserve(fields_.size());
  for (const Field& field : fields_) {
    names.emplace_back(field.name);
  }
  return fmt::format("unknown field {}{}", excerpt(name), suggestion(name, names));
}

Sort Schema::parse_sort(std::string_view text, ErrorCode code) const {
  Sort sort;
  for (text = trimmed(text); !text.empty();) {
    if (sort.size() == limits::kSortKeys) {
      throw Error(ErrorCode::limit_exceeded,
                  fmt::format("the sort is over the limit of {} keys", limits::kSortKeys));
    }
    std::string_view name = take_sort_key(text);
    const bool descending = name.starts_with('-');
    if (descending) {
      name = trimmed(name.substr(1));
    }
    if (name.size() >= 2 && name.front() == '`' && name.back() == '`') {
      name = name.substr(1, name.size() - 2);
    }
    const std::optional<Column> column = find(name);
    if (!column) {
      const bool is_sql = folded(excerpt(name)).ends_with(" desc\"");
      throw Error(code, fmt::format("cannot sort: {}{}", unknown_field(name),
                                    is_sql ? "; a leading - sorts descending" : ""));
    }
    if (field(*column).is_list) {
      throw Error(code, fmt::format("cannot sort by {}: it is a list", excerpt(name)));
    }
    if (std::ranges::count(sort, *column, &SortKey::column) != 0) {
      throw Error(code, fmt::format("cannot sort by {} twice", excerpt(name)));
    }
    sort.push_back({*column, descending});
  }

  sort.push_back({kIdColumn, !sort.empty() && sort.back().descending});
  sort.erase(std::ranges::find(sort, kIdColumn, &SortKey::column) + 1, sort.end());
  return sort;
}

std::string Schema::sort_to_string(const Sort& sort) const {
  const bool id_is_implied =
      sort.size() > 1 && sort[sort.size() - 2].descending == sort.back().descending;
  std::string text;
  for (const SortKey& key : std::span(sort).first(sort.size() - (id_is_implied ? 1 : 0))) {
    const std::string& name = field(key.column).name;
    const bool is_plain =
        name.find(',') == std::string::npos && !name.starts_with('-') && trimmed(name) == name;
    text += fmt::format("{0}{1}{3}{2}{3}", text.empty() ? "" : ",", key.descending ? "-" : "", name,
                        is_plain ? "" : "`");
  }
  return text;
}

std::string Schema::to_json(const std::vector<Column>& order) const {
  std::string json;
  ObjectWriter schema(json);
  if (!adds_id_) {
    append_quoted(schema.member("id"), field(kIdColumn).name);
  }

  ObjectWriter fields(schema.member("fields"));
  for (const Column column : order) {
    if (column == created_column() || (column == kIdColumn && adds_id_)) {
      continue;
    }
    const Field& declared = field(column);
    fields.member(declared.name) +=
        fmt::format("\"{}{}\"", to_string(declared.type), declared.is_list ? "[]" : "");
  }
  fields.close();

  if (!views_.empty()) {
    append_array(schema.member("views"), views_, [&](const View& view) {
      ObjectWriter members(json);
      if (!view.by.empty()) {
        append_array(members.member("by"), view.by,
                     [&](Column column) { append_quoted(json, field(column).name); });
      }
      append_quoted(members.member("sort"), sort_to_string(view.sort));
      members.close();
    });
  }
  if (shards_ != kDefaultShards) {
    schema.member("shards") += std::to_string(shards_);
  }
  if (time_zone_name_ != "UTC") {
    append_quoted(schema.member("timezone"), time_zone_name_);
  }
  if (max_offset_) {
    schema.member("max_offset") += std::to_string(*max_offset_);
  }
  if (version_) {
    append_quoted(schema.member("version"), field(*version_).name);
  }
  if (archive_) {
    ObjectWriter archive(schema.member("archive"));
    append_quoted(archive.member("field"), field(archive_->column).name);
    append_quoted(archive.member("keep"), keep_text_);
    archive.close();
  }
  schema.close();
  return json;
}

bool Schema::same_as(const Schema& other) const {
  return to_json(by_name_) == other.to_json(other.by_name_);
}

void Schema::check_alterable_to(const Schema& next) const {
  const auto require_same = [](bool is_same, std::string_view member) {
    if (is_same) {
      return;
    }
    throw Error(ErrorCode::invalid_schema,
                fmt::format("an alter cannot change \"{}\"; export the records and import them "
                            "into a new collection",
                            member));
  };
  const Field& id = field(kIdColumn);
  const Field& next_id = next.field(kIdColumn);
  require_same(id.name == next_id.name && id.type == next_id.type && adds_id_ == next.adds_id_,
               "id");
  require_same(shards_ == next.shards_, "shards");
  require_same(time_zone_name_ == next.time_zone_name_, "timezone");
}

}  // namespace riffle
