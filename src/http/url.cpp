#include "http/url.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/text.h"
#include "model/url_text.h"
#include "riffle/error.h"

namespace riffle::http {
namespace {

std::string form_decoded(std::string_view text) {
  std::string spaced(text);
  std::replace(spaced.begin(), spaced.end(), '+', ' ');
  return percent_decoded(spaced);
}

}  // namespace

std::string percent_decoded(std::string_view text) {
  std::optional<std::string> decoded = riffle::percent_decoded(text);
  if (!decoded) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("{} in the URL has a % that is not a percent escape; write % as %25",
                            excerpt(text)));
  }
  if (!is_utf8(*decoded)) {
    throw Error(ErrorCode::invalid_request, "the URL is not UTF-8 once its escapes are decoded");
  }
  return std::move(*decoded);
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    if (absl::ascii_isalnum(code) || std::string_view("-._~").find(byte) != std::string::npos) {
      encoded += byte;
    } else {
      encoded += fmt::format("%{:02X}", code);
    }
  }
  return encoded;
}

UrlParameters parse_url_parameters(std::string_view query) {
  UrlParameters parameters;
  while (!query.empty()) {
    const std::string_view pair = query.substr(0, query.find('&'));
    query.remove_prefix(std::min(pair.size() + 1, query.size()));
    if (!pair.empty()) {
      const std::string_view name = pair.substr(0, pair.find('='));
      const std::string_view value = pair.substr(std::min(name.size() + 1, pair.size()));
      parameters.push_back({form_decoded(name), form_decoded(value)});
    }
  }
  return parameters;
}

std::optional<std::string> take(UrlParameters& parameters, std::string_view name) {
  const auto is_named = [&](const UrlParameter& parameter) { return parameter.name == name; };
  const auto found = std::find_if(parameters.begin(), parameters.end(), is_named);
  if (found == parameters.end()) {
    return std::nullopt;
  }
  std::string value = std::move(found->value);
  if (std::erase_if(parameters, is_named) > 1) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("the URL parameter {} is given more than once", excerpt(name)));
  }
  return value;
}

void refuse_remaining(const UrlParameters& parameters) {
  if (!parameters.empty()) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("this route takes no URL parameter {}", excerpt(parameters[0].name)));
  }
}

}  // namespace riffle::http
