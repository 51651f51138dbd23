#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "model/json.h"
#include "riffle/error.h"

namespace riffle {

// Reads the members of a request or a schema by type. A null member counts as missing. An unknown
// member or a wrong type throws an Error with `code` that names it.
class Members {
 public:
  // `what` names the object in messages.
  Members(const Json& object, std::string_view what, std::initializer_list<std::string_view> known,
          ErrorCode code);

  const Json* any(std::string_view name) const;
  std::optional<std::string_view> string(std::string_view name) const;
  std::optional<uint64_t> count(std::string_view name) const;  // A whole number from 0.
  std::optional<double> number(std::string_view name) const;
  std::optional<bool> boolean(std::string_view name) const;
  std::optional<std::vector<std::string>> strings(std::string_view name) const;
  std::span<const Json> array(std::string_view name) const;
  std::span<const Json> object(std::string_view name) const;

  [[noreturn]] void refuse(const Json& member, std::string_view expected) const;

 private:
  const Json* typed(std::string_view name, JsonKind kind, std::string_view expected) const;

  const Json& object_;
  ErrorCode code_;
};

}  // namespace riffle
