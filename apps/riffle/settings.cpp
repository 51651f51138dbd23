#include "settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "config_file.h"
#include "model/text.h"
#include "setting_table.h"

namespace riffle::cli {
namespace {

// An empty variable counts as unset.
std::optional<std::string> variable_value(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

void apply_config_file(const std::string& path, const std::vector<Setting>& table) {
  for (const ConfigEntry& entry : read_config_file(path)) {
    const auto setting = std::ranges::find_if(
        table, [&](const Setting& candidate) { return candidate.is_called(entry.key); });
    if (setting == table.end()) {
      std::vector<std::string_view> keys;
      keys.reserve(table.size());
      for (const Setting& known : table) {
        keys.push_back(known.key);
      }
      throw Error(ErrorCode::invalid_setting,
                  fmt::format("{}, line {}: unknown setting {}{}", path, entry.line,
                              excerpt(entry.key), suggestion(entry.key, keys)));
    }
    setting->set(entry.value, fmt::format("{}, line {}: {}", path, entry.line, entry.key));
  }
}

}  // namespace

Settings load_settings(const Arguments& arguments) {
  Settings settings;
  const std::vector<Setting> table = setting_table(settings);
  const std::optional<std::string> config =
      arguments.has(kConfigFlag) ? arguments.find(kConfigFlag) : variable_value("RIFFLE_CONFIG");
  if (config) {
    apply_config_file(*config, table);
  }

  for (const Setting& setting : table) {
    if (const std::optional<std::string> flag = arguments.find(setting.flag())) {
      setting.set(*flag, setting.flag());
    } else if (const std::optional<std::string> variable = variable_value(setting.variable())) {
      setting.set(*variable, setting.variable());
    }
  }
  return settings;
}

}  // namespace riffle::cli
