#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::http {

// Throws `invalid_request` for a bad escape, or if the result is not UTF-8.
std::string percent_decoded(std::string_view text);
std::string percent_encoded(std::string_view text);

struct UrlParameter {
  std::string name;
  std::string value;
};

using UrlParameters = std::vector<UrlParameter>;

// Reads what follows the `?`, where `+` is a space.
UrlParameters parse_url_parameters(std::string_view query);

// Removes the parameter of that name, and returns its value. Throws if it is repeated.
std::optional<std::string> take(UrlParameters& parameters, std::string_view name);

// Throws for the first parameter, if there is one.
void refuse_remaining(const UrlParameters& parameters);

}  // namespace riffle::http
