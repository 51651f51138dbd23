#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace riffle::http {

// Bounds the refusals that one response must list.
inline constexpr size_t kMaxRecordsPerRequest = 1'000'000;

// Cuts one record, an array or JSON Lines into records. It does not parse them, so that a bad one
// is refused alone. Throws a Problem for a body that is cut short, and for too many records.
std::vector<std::string> split_records(std::string_view body);

}  // namespace riffle::http
