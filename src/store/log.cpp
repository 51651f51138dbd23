#include "store/log.h"

#include <fmt/core.h>

#include "model/value.h"
#include "store/little_endian.h"

namespace riffle::store {
namespace {

std::string_view take_sized(std::string_view& body) {
  return take_bytes(body, take_little_endian<uint32_t>(body));
}

std::optional<StoredRecord> take_record(std::string_view& body) {
  const std::string_view bytes = take_sized(body);
  return bytes.empty() ? std::nullopt : std::optional(StoredRecord::decode(bytes));
}

}  // namespace

Position Position::parse(std::string_view text) {
  const size_t dash = text.find('-');
  const std::optional<int64_t> offset = parse_integer(text.substr(0, dash));
  const std::optional<int64_t> nonce = parse_integer(text.substr(dash + 1));
  if (!offset || !nonce) throw Error(ErrorCode::data_loss, "a log position is damaged");
  return {static_cast<uint64_t>(*offset), static_cast<uint64_t>(*nonce)};
}

std::string Position::to_string() const {
  return fmt::format("{}-{}", offset, nonce);
}

void append_change(std::string& body, std::string_view id, std::string_view before,
                   std::string_view after) {
  for (const std::string_view bytes : {id, before, after}) {
    append_little_endian(body, static_cast<uint32_t>(bytes.size()));
    body += bytes;
  }
}

Change take_change(std::string_view& body) {
  Change change;
  change.id = take_sized(body);
  change.before = take_record(body);
  change.after = take_record(body);
  return change;
}

}  // namespace riffle::store
