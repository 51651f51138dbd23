#include "query/order_key.h"

#include <algorithm>

namespace riffle {
namespace {

constexpr char part_end(bool descending) {
  return descending ? '\xFE' : '\x00';
}

// Its own inverse when descending.
constexpr char reversed(char byte) {
  return static_cast<char>(0xFD - static_cast<unsigned char>(byte));
}

std::string decode_part(std::string_view part, bool descending) {
  std::string value(part);
  for (char& byte : value) {
    byte = descending ? reversed(byte) : static_cast<char>(byte - 1);
  }
  return value;
}

// The size of the first part of `key`, or 0 if it has none.
size_t part_size(std::string_view key, bool descending) {
  return key.starts_with(kAbsentPart) ? 1 : key.find(part_end(descending)) + 1;
}

}  // namespace

void append_key_part(std::string& key, std::optional<std::string_view> value, bool descending) {
  if (!value) {
    key += kAbsentPart;
    return;
  }
  const size_t start = key.size();
  key += *value;
  for (char& byte : std::span(key).subspan(start)) {
    byte = descending ? reversed(byte) : static_cast<char>(byte + 1);
  }
  key += part_end(descending);
}

void append_order_key(std::string& key, const Sort& sort, const Row& row) {
  for (const SortKey& by : sort) {
    append_key_part(key, row[by.column].value(), by.descending);
  }
}

std::string order_key(const Sort& sort, const Row& row) {
  std::string key;
  append_order_key(key, sort, row);
  return key;
}

std::string reversed_order_key(std::string_view key) {
  std::string turned(key);
  for (char& byte : turned) {
    if (byte != kAbsentPart) {
      byte = static_cast<char>(0xFE - static_cast<unsigned char>(byte));
    }
  }
  return turned;
}

std::optional<std::vector<std::optional<std::string>>> split_order_key(const Sort& sort,
                                                                       std::string_view key) {
  std::vector<std::optional<std::string>> values;
  for (const SortKey& by : sort) {
    const size_t size = part_size(key, by.descending);
    if (size == 0) {
      return std::nullopt;
    }
    std::optional<std::string>& value = values.emplace_back();
    if (key.front() != kAbsentPart) {
      value = decode_part(key.substr(0, size - 1), by.descending);
    }
    key.remove_prefix(size);
    const auto is_reserved = [](unsigned char byte) { return byte > kMaxValueByte; };
    if (value && std::ranges::any_of(*value, is_reserved)) {
      return std::nullopt;
    }
  }
  if (!key.empty() || !values.back()) {
    return std::nullopt;
  }
  return values;
}

std::string id_in_order_key(const Sort& sort, std::string_view key) {
  for (size_t i = 0; i + 1 < sort.size(); ++i) {
    key.remove_prefix(part_size(key, sort[i].descending));
  }
  return decode_part(key.substr(0, key.size() - 1), sort.back().descending);
}

std::vector<std::string> view_members(const View& view, const Row& row) {
  std::vector<std::string> members(1);
  for (const Column column : view.by) {
    std::vector<std::string> longer;
    for (const std::string_view value : row[column]) {
      for (const std::string& member : members) {
        append_key_part(longer.emplace_back(member), value, false);
      }
    }
    members = std::move(longer);
  }
  for (std::string& member : members) {
    append_order_key(member, view.sort, row);
  }
  return members;
}

}  // namespace riffle
