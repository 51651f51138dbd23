#include "riffle/page.h"

#include <fmt/core.h>

#include "model/json.h"

namespace riffle {
namespace {

void append_count(std::string& out, std::optional<uint64_t> count) {
  out += count ? std::to_string(*count) : "null";
}

void append_cursor(std::string& out, const std::optional<std::string>& cursor) {
  if (cursor) {
    return append_quoted(out, *cursor);
  }
  out += "null";
}

void append_facets(std::string& out, const std::vector<Facet>& facets) {
  ObjectWriter object(out);
  for (const Facet& facet : facets) {
    append_array(object.member(facet.field), facet.values, [&](const FacetValue& value) {
      out.append("{\"value\":").append(value.value).append(",\"count\":");
      out.append(std::to_string(value.count)).append("}");
    });
  }
  object.close();
}

void append_explanation(std::string& out, const Explanation& explanation) {
  ObjectWriter object(out);
  append_quoted(object.member("engine"), explanation.engine);
  append_quoted(object.member("source"), explanation.source);
  append_quoted(object.member("plan"), explanation.plan);
  append_count(object.member("round_trips"), explanation.round_trips);
  object.member("time_ms") +=
      fmt::format("{:.3f}", std::chrono::duration<double, std::milli>(explanation.time).count());
  object.close();
}

}  // namespace

std::string to_json(const Page& page) {
  size_t likely_size = 512;
  for (const std::string& item : page.items) {
    likely_size += item.size() + 1;
  }
  std::string out;
  out.reserve(likely_size);

  ObjectWriter object(out);
  append_array(object.member("items"), page.items, [&](const std::string& item) { out += item; });
  append_count(object.member("total"), page.total);
  append_count(object.member("page"), page.page);
  append_count(object.member("pages"), page.pages);
  object.member("has_next") += page.has_next ? "true" : "false";
  object.member("has_prev") += page.has_prev ? "true" : "false";
  append_cursor(object.member("start_cursor"), page.start_cursor);
  append_cursor(object.member("end_cursor"), page.end_cursor);
  if (page.position) {
    append_count(object.member("position"), page.position);
  }
  if (!page.facets.empty()) {
    append_facets(object.member("facets"), page.facets);
  }
  if (page.explain) {
    append_explanation(object.member("explain"), *page.explain);
  }
  object.close();
  return out;
}

}  // namespace riffle
