#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace riffle::cli {

inline constexpr std::string_view kDemoSchema = R"({
  "id": "id",
  "fields": {"id": "int", "name": "text", "city": "keyword", "job": "text", "age": "int",
             "score": "float", "tags": "keyword[]", "joined": "timestamp"},
  "views": [{"by": ["city"], "sort": "-score"}]
})";

// An invented person, always the same for one id.
std::string demo_record(uint64_t id);

}  // namespace riffle::cli
