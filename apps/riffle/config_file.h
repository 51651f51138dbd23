#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace riffle::cli {

struct ConfigEntry {
  std::string key;
  std::string value;  // A string's contents, or anything else as JSON: what a flag would take.
  uint64_t line = 0;
};

// The top-level entries of a TOML file. Errors quote nothing from it, since it holds secrets.
std::vector<ConfigEntry> read_config_file(const std::string& path);

}  // namespace riffle::cli
