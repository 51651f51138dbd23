#include "io/inference.h"

#include <fmt/core.h>

#include <vector>

#include "model/limits.h"
#include "model/schema.h"
#include "model/text.h"

namespace riffle::io {
namespace {

constexpr std::string_view kUsualIdName = "id";

bool can_name_a_field(std::string_view name) {
  return !name.empty() && name.size() <= limits::kFieldNameBytes && name != kCreatedName &&
         name.find('`') == std::string_view::npos;
}

}  // namespace

void Inference::add_record(const Json& object) {
  path_.clear();
  add_members(object, false);
  end_record();
}

void Inference::add_cell(std::string_view name, std::string_view cell, const Notation& notation) {
  Member* target = member(name);
  if (target == nullptr) {
    return;
  }
  target->evidence.add_cell(cell, notation);
  if (target->values && !cell.empty()) {
    target->values->add(
        ungrouped_number(trimmed(cell), notation.decimal_mark).value_or(std::string(cell)));
  }
}

void Inference::end_record() {
  ++records_;
  expected_ = 0;
}

void Inference::skip(const Place& place, const std::string& cause) {
  if (!first_fault_) {
    first_fault_ = place.text() + ": " + cause;
  }
}

void Inference::add_members(const Json& object, bool in_list) {
  const size_t stem_size = path_.size();
  for (const Json& value : object.children) {
    path_ += value.key;
    if (value.kind == JsonKind::array) {
      for (const Json& element : value.children) {
        add_value(element, true);
      }
    } else {
      add_value(value, in_list);
    }
    path_.resize(stem_size);
  }
}

void Inference::add_value(const Json& value, bool in_list) {
  if (value.kind == JsonKind::null) {
    return;
  }
  if (Member* target = member(path_)) {
    target->evidence.add_value(value, in_list);
    if (target->values) {
      target->values->add(value.text);
    }
  }
  if (value.kind == JsonKind::array) {
    for (const Json& element : value.children) {
      add_value(element, true);
    }
  } else if (value.kind == JsonKind::object) {
    path_ += '.';
    add_members(value, in_list);
    path_.pop_back();
  }
}

// Objects that are used as maps have no end of members, so past a bound only ids are tracked.
Inference::Member* Inference::member(std::string_view name) {
  if (expected_ < members_.size() && members_[expected_].name == name) {
    return &members_[expected_++];
  }
  if (const auto known = positions_.find(name); known != positions_.end()) {
    expected_ = known->second + 1;
    return &members_[known->second];
  }
  const bool may_be_id =
      chosen_id_ ? name == *chosen_id_ : name == kUsualIdName || name == kAddedIdName;
  if (members_.size() >= 4 * limits::kFields && !may_be_id) {
    return nullptr;
  }
  members_.push_back(
      {std::string(name), {}, may_be_id ? std::make_unique<DistinctValues>() : nullptr});
  positions_.emplace(members_.back().name, members_.size() - 1);
  expected_ = members_.size();
  return &members_.back();
}

const Inference::Member* Inference::find(std::string_view name) const {
  const auto known = positions_.find(name);
  return known == positions_.end() ? nullptr : &members_[known->second];
}

std::string Inference::schema(const Reporter& reporter) {
  if (records_ == 0) {
    throw Error(ErrorCode::invalid_record,
                first_fault_.value_or("there are no records to infer a schema from"));
  }
  const Member* id = chosen_id_ ? id_as_chosen(reporter) : id_by_name(reporter);

  std::string json;
  ObjectWriter schema(json);
  if (id != nullptr) {
    append_quoted(schema.member("id"), id->name);
  }
  ObjectWriter fields(schema.member("fields"));
  if (id != nullptr) {
    append_quoted(fields.member(id->name), to_string(*id->evidence.id_type()));
  }
  size_t declared = id != nullptr ? 1 : 0;
  for (const Member& field : members_) {
    const FieldEvidence& evidence = field.evidence;
    if ((id == nullptr && field.name == kAddedIdName) || evidence.is_parent()) {
      continue;
    }
    const bool is_named = can_name_a_field(field.name);
    if (const auto remark =
            is_named ? evidence.remark() : "is not indexed: no field can be so named") {
      reporter.notice(fmt::format("{} {}", excerpt(field.name), *remark));
    }
    if (&field == id || !is_named || !evidence.type()) {
      continue;
    }
    if (++declared > limits::kFields) {
      reporter.notice(fmt::format("{} and later members are not indexed: a schema has {} fields",
                                  excerpt(field.name), limits::kFields));
      break;
    }
    append_quoted(fields.member(field.name),
                  fmt::format("{}{}", to_string(*evidence.type()), evidence.is_list() ? "[]" : ""));
  }
  fields.close();
  schema.close();
  return json;
}

const Inference::Member* Inference::id_as_chosen(const Reporter& reporter) const {
  const Member* id = find(*chosen_id_);
  if (id == nullptr) {
    std::vector<std::string_view> names;
    for (const Member& other : members_) {
      names.push_back(other.name);
    }
    throw Error(ErrorCode::invalid_request,
                fmt::format("--id names {}, which no record has{}", excerpt(*chosen_id_),
                            suggestion(*chosen_id_, names)));
  }
  if (!id->evidence.id_type()) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("--id names {}, whose values are neither all integers nor all strings",
                            excerpt(id->name)));
  }
  if (const uint64_t repeats = id->values->count_repeats(); repeats > 0) {
    reporter.notice(fmt::format("{} repeats in {} of the records; the last with each id is kept",
                                excerpt(id->name), repeats));
  }
  return id;
}

// Null stands for an added `_id`. An export's `_id`s are integers, which such a collection keeps.
const Inference::Member* Inference::id_by_name(const Reporter& reporter) const {
  if (const Member* id = find(kUsualIdName)) {
    const std::optional<std::string_view> flaw = flaw_as_id(*id);
    if (!flaw) {
      return id;
    }
    reporter.notice(fmt::format("\"id\" is not made the id, as {}; --id chooses one", *flaw));
  }
  for (const char* spelling : {"ID", "Id"}) {
    if (find(spelling) == nullptr) {
      continue;
    }
    reporter.notice(fmt::format("\"{0}\" is not made the id; --id {0} would make it so", spelling));
  }
  const Member* added = find(kAddedIdName);
  if (added == nullptr) {
    return nullptr;
  }
  const bool is_integer = added->evidence.id_type() == Type::integer;
  if (is_integer && added->values->count_repeats() == 0) {
    return nullptr;
  }
  if (const std::optional<std::string_view> flaw = flaw_as_id(*added)) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("\"_id\" cannot be the id, as {}; choose one with --id", *flaw));
  }
  return added;
}

std::optional<std::string_view> Inference::flaw_as_id(const Member& candidate) const {
  if (!candidate.evidence.id_type()) {
    return "its values are neither all integers nor all strings";
  }
  if (candidate.evidence.count() != records_) {
    return "some records lack it";
  }
  if (candidate.values->count_repeats() > 0) {
    return "its values repeat";
  }
  return std::nullopt;
}

}  // namespace riffle::io
