#include "model/record_edit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <boost/unordered/unordered_flat_map.hpp>

#include "model/text.h"

namespace riffle {
namespace {

using MembersByName = boost::unordered_flat_map<std::string_view, const Json*>;

MembersByName members_by_name(const Json* object) {
  MembersByName members;
  if (object == nullptr || object->kind != JsonKind::object) {
    return members;
  }
  for (const Json& member : object->children) {
    members[member.key] = &member;
  }
  return members;
}

void append_patched(std::string& out, const Json* target, const Json& patch) {
  if (patch.kind != JsonKind::object) {
    out += patch.source;
    return;
  }
  const MembersByName old_members = members_by_name(target);
  const MembersByName changes = members_by_name(&patch);
  ObjectWriter object(out);
  const auto apply = [&](const Json* old, const Json& change) {
    if (change.kind != JsonKind::null) {
      append_patched(object.member(change.key), old, change);
    }
  };
  for (const Json& old : old_members.empty() ? std::span<const Json>() : target->children) {
    if (old_members.at(old.key) != &old) {
      continue;
    }
    if (const auto change = changes.find(old.key); change != changes.end()) {
      apply(&old, *change->second);
    } else {
      object.member(old.key) += old.source;
    }
  }
  for (const Json& change : patch.children) {
    if (changes.at(change.key) == &change && !old_members.contains(change.key)) {
      apply(nullptr, change);
    }
  }
  object.close();
}

// Where a dotted path leads: to `member`, or to `name` missing from `object`.
struct Place {
  const Json* object;
  const Json* member;
  std::string_view name;
};

Place locate(const Json& object, std::string_view path) {
  if (const Json* member = object.find(path)) {
    return {&object, member, path};
  }
  for (size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    const Json* parent = object.find(path.substr(0, dot));
    if (parent != nullptr && parent->kind == JsonKind::object) {
      return locate(*parent, path.substr(dot + 1));
    }
  }
  return {&object, nullptr, path};
}

// Integers add exactly, unless the schema says that the field is a float.
std::string sum(const Json* old, const Json& amount, const Schema& schema) {
  const auto refuse = [&](std::string_view cause) {
    return Error(ErrorCode::invalid_record,
                 fmt::format("cannot increment {}: {}", excerpt(amount.key), cause));
  };
  const std::string_view old_text = old != nullptr ? old->text : "0";
  const std::optional<double> real = parse_real(old_text);
  const std::optional<double> real_amount = parse_real(amount.text);
  if (!real_amount) {
    throw refuse(fmt::format("the amount {} is no number", describe(amount)));
  }
  if (!real) {
    throw refuse(fmt::format("it holds {}, which is no number", describe(*old)));
  }

  const std::optional<Column> column = schema.find(amount.key);
  const bool is_float = column && schema.field(*column).type == Type::real;
  const auto is_whole = [](std::string_view text) {
    return parse_integer(text) || text.find_first_of(".eE") == std::string_view::npos;
  };
  if (!is_float && is_whole(old_text) && is_whole(amount.text)) {
    const std::optional<int64_t> left = parse_integer(old_text);
    const std::optional<int64_t> right = parse_integer(amount.text);
    int64_t total = 0;
    if (!left || !right || __builtin_add_overflow(*left, *right, &total)) {
      throw refuse("the sum would overflow a 64-bit integer");
    }
    return std::to_string(total);
  }
  if (column && schema.field(*column).type == Type::integer) {
    throw refuse(fmt::format("it is an int, and {} is not", describe(amount)));
  }
  if (!std::isfinite(*real + *real_amount)) {
    throw refuse("the sum would overflow a float");
  }
  return fmt::format("{}", *real + *real_amount);
}

void append_projected(std::string& out, const Json& value, const std::string& stem,
                      std::span<const std::string> paths) {
  if (value.kind == JsonKind::array) {
    append_array(out, value.children,
                 [&](const Json& element) { append_projected(out, element, stem, paths); });
    return;
  }
  if (value.kind != JsonKind::object) {
    out += "null";
    return;
  }
  ObjectWriter object(out);
  for (const Json& member : value.children) {
    std::string path = stem + std::string(member.key);
    if (std::ranges::find(paths, path) != paths.end()) {
      object.member(member.key) += member.source;
      continue;
    }
    path += '.';
    const auto is_below = [&](const std::string& wanted) { return wanted.starts_with(path); };
    if (!member.children.empty() && std::ranges::any_of(paths, is_below)) {
      append_projected(object.member(member.key), member, path, paths);
    }
  }
  object.close();
}

}  // namespace

std::string merge_patched(const Json& record, const Json& patch) {
  std::string out;
  append_patched(out, &record, patch);
  return out;
}

std::string with_member(const Json& record, std::string_view path, std::string_view value) {
  const Place place = locate(record, path);
  std::string out(record.source);
  if (place.member != nullptr) {
    const std::string_view old = place.member->source;
    return out.replace(old.data() - record.source.data(), old.size(), value);
  }
  std::string member;
  size_t objects = 0;
  std::string_view name = place.name;
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.')) {
    // A member that is there but is no object must not be hidden by a new one of its name.
    if (objects == 0 && place.object->find(name.substr(0, dot)) != nullptr) {
      break;
    }
    member += to_json_string(name.substr(0, dot)) + ":{";
    name.remove_prefix(dot + 1);
    ++objects;
  }
  member += fmt::format("{}:{}{}{}", to_json_string(name), value, std::string(objects, '}'),
                        place.object->children.empty() ? "" : ",");
  return out.insert(place.object->source.data() - record.source.data() + 1, member);
}

const Json* find_member(const Json& record, std::string_view path) {
  const Json* member = locate(record, path).member;
  const bool is_absent = member == nullptr || member->kind == JsonKind::null ||
                         (member->kind == JsonKind::array && member->children.empty());
  return is_absent ? nullptr : member;
}

std::string incremented(std::string_view record, const Json& amounts, const Schema& schema) {
  JsonParser parser;
  std::string json(record);
  for (const Json& amount : amounts.children) {
    const Json& parsed = parser.parse(json, ErrorCode::invalid_record);
    json = with_member(parsed, amount.key, sum(find_member(parsed, amount.key), amount, schema));
  }
  return json;
}

void project_all(std::span<std::string> records, std::span<const std::string> paths) {
  JsonParser parser;
  for (std::string& json : records) {
    const Json& record = parser.parse(json, ErrorCode::data_loss);
    json.clear();
    append_projected(json, record, "", paths);
  }
}

}  // namespace riffle
