#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "settings.h"

namespace riffle::cli {

struct ByteCount {
  uint64_t* bytes;
};

// A member of Settings. Its type says how the setting is written.
using SettingTarget =
    std::variant<std::string*, std::optional<std::string>*, unsigned*, uint64_t*, ByteCount,
                 std::chrono::milliseconds*, std::optional<Engine>*, std::vector<std::string>*,
                 std::vector<http::ApiKey>*, std::vector<WarmQuery>*>;

// Throws an Error that says what was expected, and quotes nothing that may be a secret.
void parse_setting(const std::string& text, SettingTarget target);

// As parse_setting takes it. Empty for what is unset, and for lists.
std::string show_setting(SettingTarget target);

}  // namespace riffle::cli
