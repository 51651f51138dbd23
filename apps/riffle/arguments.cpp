#include "arguments.h"

#include <fmt/core.h>

#include "model/text.h"
#include "model/value.h"

namespace riffle::cli {

void refuse_usage(const std::string& message) {
  throw Error(ErrorCode::invalid_request, message);
}

void Arguments::add(std::string_view name, std::string value) {
  values_[std::string(name)].push_back(std::move(value));
}

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto entry = values_.find(name);
  return entry == values_.end() ? std::vector<std::string>() : entry->second;
}

std::optional<std::string> Arguments::find(std::string_view name) const {
  const auto entry = values_.find(name);
  return entry == values_.end() ? std::nullopt : std::optional(entry->second.back());
}

std::optional<uint64_t> Arguments::count(std::string_view name) const {
  const std::optional<std::string> given = find(name);
  if (!given) {
    return std::nullopt;
  }
  const std::optional<int64_t> number = parse_integer(*given);
  if (!number || *number < 0) {
    refuse_usage(fmt::format("{} takes a whole number from 0, not {}", name, excerpt(*given)));
  }
  return *number;
}

void Arguments::refuse_choice(std::string_view name,
                              const std::vector<std::string_view>& words) const {
  std::string list(words.front());
  for (size_t i = 1; i < words.size(); ++i) {
    list.append(i + 1 < words.size() ? ", " : " or ").append(words[i]);
  }
  refuse_usage(fmt::format("{} takes {}, not {}", name, list, excerpt(text(name))));
}

}  // namespace riffle::cli
