#include "config_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <sstream>

#include "io/file.h"
#include "riffle/error.h"

namespace riffle::cli {

std::vector<ConfigEntry> read_config_file(const std::string& path) {
  toml::table table;
  try {
    table = toml::parse(io::File::open(path).read_to_end());
  } catch (const toml::parse_error& error) {
    const toml::source_position& place = error.source().begin;
    throw Error(ErrorCode::invalid_setting,
                fmt::format("{}, line {}, column {}: this is not valid TOML", path, place.line,
                            place.column));
  }

  std::vector<ConfigEntry> entries;
  for (const auto& [key, value] : table) {
    std::ostringstream text;
    if (value.is_string()) {
      text << value.as_string()->get();
    } else {
      text << toml::json_formatter(value);
    }
    entries.push_back({std::string(key.str()), text.str(), key.source().begin.line});
  }
  return entries;
}

}  // namespace riffle::cli
