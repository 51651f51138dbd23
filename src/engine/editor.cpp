#include "engine/editor.h"

#include <fmt/core.h>

#include "model/limits.h"
#include "model/record_edit.h"
#include "model/row.h"
#include "model/text.h"
#include "query/binder.h"

namespace riffle::engine {
namespace {

std::string version_text(uint64_t version) {
  return fmt::format("{:016x}", version);
}

void require_object(const Json& json, std::string_view what) {
  if (json.kind == JsonKind::object) {
    return;
  }
  throw Error(ErrorCode::invalid_record,
              fmt::format("{} must be a JSON object, not {}", what, describe(json)));
}

[[noreturn]] void refuse_outside() {
  throw Error(ErrorCode::forbidden,
              "the record is outside the filter that this access is bound to");
}

}  // namespace

Record to_record(const Schema& schema, std::string_view id, std::string_view json,
                 uint64_t version) {
  const bool is_number = schema.field(kIdColumn).type == Type::integer;
  return {is_number ? Id(decode_integer(id)) : Id(id), std::string(json), version_text(version)};
}

Editor::Editor(const store::Definition& definition, std::span<const std::string> restrictions)
    : schema_(*definition.current.schema),
      restriction_(restrictions, schema_),
      drafter_(definition) {}

store::Write Editor::put(std::string_view json, int64_t new_id, const Precondition& precondition) {
  const Json& record = drafter_.parse(json);
  require_object(record, "a record");
  if (!schema_.adds_id() || find_member(record, kAddedIdName) != nullptr) {
    return put_draft(drafter_.draft(record), new_id, false, precondition);
  }
  const std::string with_id = with_member(record, kAddedIdName, std::to_string(new_id));
  return put_draft(drafter_.draft(with_id), new_id, true, precondition);
}

store::Write Editor::put_at(const Id& id, std::string_view json, int64_t new_id,
                            const Precondition& precondition) {
  const Field& field = schema_.field(kIdColumn);
  const std::string value = bind_id(id, schema_);
  const Json& record = drafter_.parse(json);
  require_object(record, "a record");
  store::Draft draft =
      find_member(record, field.name) != nullptr
          ? drafter_.draft(record)
          : drafter_.draft(with_member(record, field.name, value_to_json(field.type, value)));
  if (Row(draft.row).id() != value) {
    throw Error(ErrorCode::invalid_record, fmt::format("the record's {} differs from the id {}",
                                                       excerpt(field.name), excerpt(id.text())));
  }
  return put_draft(std::move(draft), new_id, false, precondition);
}

store::Write Editor::put_draft(store::Draft draft, int64_t new_id, bool has_new_id,
                               const Precondition& precondition) {
  store::Write write{.id = std::string(Row(draft.row).id())};
  write.draft = std::move(draft);
  if (schema_.adds_id() && !has_new_id && decode_integer(write.id) >= new_id) {
    throw Error(ErrorCode::invalid_record,
                fmt::format("the _id {} is later than any that Riffle has given out; leave it out, "
                            "or name _id as the schema's id",
                            decode_integer(write.id)));
  }
  if (has_new_id) {
    write.decide = [this, &precondition](const Current& current, int64_t created, auto& kept) {
      // Only a failover to a server whose clock is behind can give a number out twice.
      if (current) {
        throw Error(ErrorCode::conflict, "the new _id was taken; put the record again");
      }
      check(current, precondition);
      require_admitted(*kept, created);
      return true;
    };
  } else if (restriction_.restricts() || precondition.version || precondition.exists ||
             precondition.holds) {
    write.decide = [this, &precondition](const Current& current, int64_t created, auto& kept) {
      if (!check(current, precondition) && current) {
        refuse_outside();
      }
      require_admitted(*kept, created);
      return true;
    };
  }
  return write;
}

store::Write Editor::patch(const Id& id, std::string_view merge_patch,
                           const Precondition& precondition) {
  const Json& patch = parse_edit(merge_patch, "a patch");
  return edit(
      id,
      [this, &patch](std::string_view json) { return merge_patched(drafter_.parse(json), patch); },
      precondition);
}

store::Write Editor::increment(const Id& id, std::string_view amounts,
                               const Precondition& precondition) {
  const Json& parsed = parse_edit(amounts, "the amounts");
  if (parsed.children.size() > limits::kFields) {
    throw Error(ErrorCode::limit_exceeded,
                fmt::format("the increment is over the limit of {} members", limits::kFields));
  }
  return edit(
      id, [this, &parsed](std::string_view json) { return incremented(json, parsed, schema_); },
      precondition);
}

store::Write Editor::edit(const Id& id, std::function<std::string(std::string_view json)> change,
                          const Precondition& precondition) {
  store::Write write{.id = bind_id(id, schema_)};
  write.decide = [this, &id, &precondition, value = write.id, change = std::move(change)](
                     const Current& current, int64_t created, std::optional<store::Draft>& draft) {
    if (!check(current, precondition)) {
      throw Error(ErrorCode::unknown_record,
                  "there is no record with the id " + excerpt(id.text()));
    }
    draft = drafter_.draft(change(current->json));
    if (Row(draft->row).id() != value) {
      throw Error(ErrorCode::invalid_record, "a record's id cannot be changed");
    }
    require_admitted(*draft, created);
    return true;
  };
  return write;
}

store::Write Editor::remove(const Id& id, const Precondition& precondition) {
  return {.id = bind_id(id, schema_),
          .decide = [this, &precondition](const Current& current, int64_t /*created*/,
                                          auto& /*draft*/) {
            // A restriction cannot tell whose a missing record is, so it leaves no tombstone.
            return check(current, precondition) || (!current && !restriction_.restricts());
          }};
}

store::Write Editor::remove_as_of(const Id& id, std::string_view source_version,
                                  const Precondition& precondition) {
  store::Write write = remove(id, precondition);
  write.source_version = bind_source_version(source_version, schema_);
  return write;
}

store::Write Editor::remove_if(std::string id, const Filter& filter, const Schema& schema) {
  if (&schema != &schema_ && schema.json() != schema_.json()) {
    throw Error(ErrorCode::conflict, "the schema was altered meanwhile");
  }
  return {.id = std::move(id),
          .decide = [this, &filter](const Current& current, int64_t /*created*/, auto& /*draft*/) {
            return check(current, {}) && matches(filter, drafter_.row_of(*current));
          }};
}

const Json& Editor::parse_edit(std::string_view json, std::string_view what) {
  store::require_record_size(json);
  const Json& parsed = edit_parser_.parse(json, ErrorCode::invalid_record);
  require_object(parsed, what);
  return parsed;
}

bool Editor::check(const Current& current, const Precondition& precondition) {
  const bool exists = current && restriction_.admits(current->json, current->created);
  const auto refuse = [](const char* cause) { throw Error(ErrorCode::precondition_failed, cause); };
  if (!exists && (precondition.version || precondition.holds || precondition.exists == true)) {
    refuse("the record does not exist");
  }
  if (exists && precondition.exists == false) {
    refuse("the record already exists");
  }
  if (precondition.version && *precondition.version != version_text(current->version)) {
    refuse("the record has changed since that version");
  }
  if (precondition.holds && !precondition.holds(current->json)) {
    refuse("the record has changed");
  }
  return exists;
}

void Editor::require_admitted(const store::Draft& draft, int64_t created) {
  if (!restriction_.admits(draft.json, created)) {
    refuse_outside();
  }
}

}  // namespace riffle::engine
