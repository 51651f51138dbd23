#include "redis/pipeline.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>
#include <utility>

namespace riffle::redis {
namespace {

// The bytes of the words EVALSHA and a hash, encoded.
constexpr size_t kEvalshaSize =
    std::string_view("$7\r\nEVALSHA\r\n$40\r\n\r\n").size() + size_t{2} * SHA_DIGEST_LENGTH;

void append_word(std::string& out, std::string_view word) {
  const fmt::format_int size(word.size());
  out += '$';
  out.append(size.data(), size.size());
  out += "\r\n";
  out += word;
  out += "\r\n";
}

}  // namespace

Script::Script(std::string source) : source_(std::move(source)) {
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(source_.data()), source_.size(), digest.data());
  sha1_ = absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

Pipeline& Pipeline::command(std::string_view name, std::string_view key) {
  return command(name).routing_key(key);
}

Pipeline& Pipeline::command(std::string_view name) {
  has_transaction_ |= name == "MULTI";
  commands_.push_back({.begin = encoded_.size()});
  encoded_ += "*0\r\n";
  return arg(name);
}

Pipeline& Pipeline::script(const Script& script, std::span<const std::string> keys) {
  command("EVALSHA").arg(script.sha1()).arg(keys.size());
  commands_.back().script = &script;
  for (const std::string& key : keys) {
    routing_key(key);
  }
  return *this;
}

// The count that opens the command is kept current, so the buffer can always be sent as it is.
Pipeline& Pipeline::arg(std::string_view bytes) {
  Command& last = commands_.back();
  const fmt::format_int count(++last.words);
  if (encoded_[last.begin + count.size()] == '\r') {
    encoded_.insert(last.begin + 1, 1, '0');
    last.key_end += last.key_end == 0 ? 0 : 1;
  }
  std::copy_n(count.data(), count.size(), &encoded_[last.begin + 1]);
  append_word(encoded_, bytes);
  return *this;
}

Pipeline& Pipeline::optional() {
  commands_.back().is_optional = true;
  return *this;
}

Pipeline& Pipeline::routing_key(std::string_view key) {
  arg(key);
  commands_.back().key_end = encoded_.size() - 2;
  commands_.back().key_size = key.size();
  return *this;
}

std::optional<std::string_view> Pipeline::key(size_t index) const {
  const Command& command = commands_[index];
  if (command.key_end == 0) {
    return std::nullopt;
  }
  return encoded().substr(command.key_end - command.key_size, command.key_size);
}

std::string_view Pipeline::encoded(size_t index) const {
  const size_t begin = commands_[index].begin;
  const size_t end = index + 1 < size() ? commands_[index + 1].begin : encoded_.size();
  return encoded().substr(begin, end - begin);
}

void Pipeline::append_with_source(std::string& out, size_t index) const {
  const std::string_view by_hash = encoded(index);
  const size_t first_word = by_hash.find('$');
  out += by_hash.substr(0, first_word);
  append_word(out, "EVAL");
  append_word(out, commands_[index].script->source());
  out += by_hash.substr(first_word + kEvalshaSize);
}

}  // namespace riffle::redis
