#include "riffle/query.h"

#include <fmt/core.h>

#include "model/limits.h"
#include "model/members.h"
#include "query/params.h"

namespace riffle {
namespace {

constexpr ErrorCode kBadRequest = ErrorCode::invalid_request;

Param read_param(const Json& value, const Members& request, const Json& member) {
  switch (value.kind) {
    case JsonKind::null:
      return {};
    case JsonKind::boolean:
      return value.text == "true";
    case JsonKind::number:
      return Param::number(value.text);
    case JsonKind::string:
      return value.text;
    case JsonKind::array:
    case JsonKind::object:
      break;
  }
  if (value.kind == JsonKind::object || &value != &member) {
    request.refuse(member, "a plain value or a list of them");
  }
  std::vector<Param> items;
  for (const Json& item : value.children) {
    items.push_back(read_param(item, request, member));
  }
  return items;
}

FacetRequest read_facet(const Json& json) {
  FacetRequest facet;
  if (json.kind == JsonKind::string) {
    facet.field = json.text;
    return facet;
  }
  const Members members(json, "a facet", {"field", "limit", "exclude_own"}, kBadRequest);
  const std::optional<std::string_view> field = members.string("field");
  if (!field) {
    throw Error(kBadRequest, "a facet needs a \"field\"");
  }
  facet.field = *field;
  facet.limit = members.count("limit").value_or(facet.limit);
  facet.exclude_own = members.boolean("exclude_own").value_or(false);
  return facet;
}

}  // namespace

Param::Param(double value) : kind_(Kind::number), text_(fmt::format("{}", value)) {}

Param Param::number(std::string_view digits) {
  Param param(digits);
  param.kind_ = Kind::number;
  return param;
}

Params read_params(const Members& request) {
  Params params;
  for (const Json& member : request.object("params")) {
    params.insert_or_assign(std::string(member.key), read_param(member, request, member));
  }
  return params;
}

Query parse_query(std::string_view json) {
  if (json.size() > limits::kQueryBytes) {
    throw Error(ErrorCode::limit_exceeded,
                "the query is over the limit of 4 MiB, of which the filter with its params may be "
                "256 KiB");
  }
  JsonParser parser;
  const Members members(parser.parse(json, kBadRequest), "a query",
                        {"filter", "params", "sort", "limit", "page", "offset", "after", "before",
                         "around", "fields", "facets", "max_staleness", "explain"},
                        kBadRequest);
  Query query;
  query.filter = members.string("filter").value_or("");
  query.params = read_params(members);
  query.sort = members.string("sort").value_or("");
  query.limit = members.count("limit").value_or(query.limit);
  query.page = members.count("page");
  query.offset = members.count("offset");
  query.after = members.string("after");
  query.before = members.string("before");
  if (const Json* id = members.any("around")) {
    if (id->kind != JsonKind::string && id->kind != JsonKind::number) {
      members.refuse(*id, "an id");
    }
    query.around = id->text;
  }
  query.fields = members.strings("fields");
  for (const Json& facet : members.array("facets")) {
    query.facets.push_back(read_facet(facet));
  }
  query.max_staleness = members.number("max_staleness").value_or(0);
  query.explain = members.boolean("explain").value_or(false);
  return query;
}

}  // namespace riffle
