#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "setting_value.h"
#include "settings.h"

namespace riffle::cli {

inline constexpr std::string_view kConfigFlag = "--config";
inline constexpr std::string_view kConfigHelp = "A TOML file of settings; also RIFFLE_CONFIG";

// One setting, bound to the member that holds it.
struct Setting {
  std::string_view key;  // In the config file. The flag and the variable are named after it.
  std::string_view placeholder;
  SettingTarget target;
  std::string_view help;
  std::string_view flag_name{};  // Where that is not the key. The file takes it as a key too.

  std::string flag() const;
  std::string variable() const;
  bool is_called(std::string_view name) const;

  // For help: the flag with its placeholder, and `help` with the member's present value as default.
  std::string usage() const;
  std::string description() const;

  // Throws `invalid_setting`, starting with `origin`.
  void set(const std::string& text, std::string_view origin) const;
};

std::vector<Setting> setting_table(Settings& settings);

}  // namespace riffle::cli
