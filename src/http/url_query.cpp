#include "http/url_query.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "model/json.h"
#include "model/text.h"
#include "model/value.h"

namespace riffle::http {
namespace {

constexpr std::string_view kParamPrefix = "param.";

Params take_params(UrlParameters& parameters) {
  std::map<std::string_view, std::vector<std::string_view>> values;
  for (const UrlParameter& parameter : parameters) {
    if (parameter.name.starts_with(kParamPrefix)) {
      const std::string_view name = std::string_view(parameter.name).substr(kParamPrefix.size());
      values[name].emplace_back(parameter.value);
    }
  }
  Params params;
  for (const auto& [name, texts] : values) {
    const bool is_marked_list = name.ends_with("[]");
    const std::string_view bare_name = name.substr(0, name.size() - (is_marked_list ? 2 : 0));
    Param param = is_marked_list || texts.size() > 1 ? Param(texts) : Param(texts.front());
    if (!params.emplace(bare_name, std::move(param)).second) {
      throw Error(
          ErrorCode::invalid_request,
          fmt::format("the param {} is given both with and without []", excerpt(bare_name)));
    }
  }
  std::erase_if(parameters, [](const UrlParameter& parameter) {
    return parameter.name.starts_with(kParamPrefix);
  });
  return params;
}

std::string names_to_json(const std::string& text) {
  if (text.starts_with('[')) {
    return std::string(JsonParser().parse(text, ErrorCode::invalid_request).source);
  }
  std::vector<std::string> names = absl::StrSplit(text, ',', absl::SkipWhitespace());
  for (std::string& name : names) {
    name = to_json_string(trimmed(name));
  }
  return fmt::format("[{}]", absl::StrJoin(names, ","));
}

// A value of the wrong form stays a string, for parse_query to refuse in its own words.
std::string member_to_json(std::string_view name, const std::string& text) {
  if (name == "fields" || name == "facets") {
    return names_to_json(text);
  }
  if (const std::optional<bool> flag = parse_boolean(text); flag && name == "explain") {
    return *flag ? "true" : "false";
  }
  const bool takes_number =
      name == "limit" || name == "page" || name == "offset" || name == "max_staleness";
  return takes_number && is_json_number(text) ? text : to_json_string(text);
}

}  // namespace

Query query_from_url(UrlParameters parameters) {
  Params params = take_params(parameters);
  std::string json;
  ObjectWriter object(json);
  while (!parameters.empty()) {
    const std::string name = parameters.back().name;
    const std::string text = take(parameters, name).value_or("");
    object.member(name) += member_to_json(name, text);
  }
  object.close();
  Query query = parse_query(json);
  query.params = std::move(params);
  return query;
}

std::string page_links(std::string_view path, UrlParameters parameters, const Page& page) {
  const bool goes_by_number = take(parameters, "page").has_value();
  for (const std::string_view name : {"offset", "after", "before", "around"}) {
    take(parameters, name);
  }
  std::string base = fmt::format("{}?", path);
  for (const UrlParameter& parameter : parameters) {
    base += percent_encoded(parameter.name) + "=" + percent_encoded(parameter.value) + "&";
  }
  std::vector<std::string> links;
  const auto add = [&](std::string_view relation, std::string_view name, const auto& value) {
    links.push_back(fmt::format(R"(<{}{}={}>; rel="{}")", base, name, value, relation));
  };
  const uint64_t last = std::max<uint64_t>(page.pages.value_or(1), 1);
  add("first", "page", 1);
  if (goes_by_number && page.page) {
    if (page.has_prev) {
      add("prev", "page", std::min(*page.page - 1, last));
    }
    if (page.has_next) {
      add("next", "page", *page.page + 1);
    }
  } else if (page.start_cursor && page.end_cursor) {
    if (page.has_prev) {
      add("prev", "before", *page.start_cursor);
    }
    if (page.has_next) {
      add("next", "after", *page.end_cursor);
    }
  }
  add("last", "page", last);
  return absl::StrJoin(links, ", ");
}

}  // namespace riffle::http
