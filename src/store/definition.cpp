#include "store/definition.h"

#include <fmt/core.h>

#include "model/members.h"
#include "model/text.h"

namespace riffle::store {
namespace {

void append_generation(std::string& out, const Generation& generation) {
  out +=
      fmt::format(R"({{"number":{},"schema":{}}})", generation.number, generation.schema->json());
}

std::optional<Generation> read_generation(const Json* json) {
  if (json == nullptr) {
    return std::nullopt;
  }
  const Members members(*json, "a generation", {"number", "schema"}, ErrorCode::data_loss);
  const Json* schema = members.any("schema");
  if (schema == nullptr) {
    members.refuse(*json, "a generation");
  }
  return Generation{members.count("number").value_or(0),
                    std::make_shared<const Schema>(Schema::parse(schema->source))};
}

}  // namespace

void require_known_format(uint64_t format, std::string_view what) {
  if (format <= kFormatVersion) {
    return;
  }
  throw Error(ErrorCode::unsupported_format,
              fmt::format("{} is stored in format {}, and this Riffle reads up to format {}: "
                          "upgrade Riffle",
                          excerpt(what), format, kFormatVersion));
}

std::string Definition::to_json() const {
  std::string json;
  ObjectWriter object(json);
  object.member("format") += std::to_string(kFormatVersion);
  append_quoted(object.member("epoch"), epoch);
  object.member("revision") += std::to_string(revision);
  append_generation(object.member("current"), current);
  if (next) {
    append_generation(object.member("next"), *next);
  }
  if (retired) {
    append_generation(object.member("retired"), *retired);
  }
  if (dropping) {
    object.member("dropping") += "true";
  }
  object.close();
  return json;
}

Definition Definition::parse(std::string_view name, std::string_view json) {
  JsonParser parser;
  const Json& entry = parser.parse(json, ErrorCode::data_loss);
  // The format comes first: a newer one may have any other members.
  if (const Json* format = entry.find("format")) {
    require_known_format(parse_integer(format->text).value_or(-1), name);
  }
  const Members members(entry, "a catalog entry",
                        {"format", "epoch", "revision", "current", "next", "retired", "dropping"},
                        ErrorCode::data_loss);
  const std::optional<Generation> current = read_generation(members.any("current"));
  if (!current) {
    throw Error(ErrorCode::data_loss, excerpt(name) + " has no schema in the catalog");
  }
  return {.name = std::string(name),
          .epoch = std::string(members.string("epoch").value_or("")),
          .revision = members.count("revision").value_or(0),
          .current = *current,
          .next = read_generation(members.any("next")),
          .retired = read_generation(members.any("retired")),
          .dropping = members.boolean("dropping").value_or(false)};
}

}  // namespace riffle::store
