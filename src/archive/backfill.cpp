#include "archive/backfill.h"

#include <openssl/sha.h>

#include <array>

#include "backfill.lua.h"
#include "query/filter.h"
#include "store/little_endian.h"

namespace riffle::archive {
namespace {

constexpr std::string_view kRole = "backfill";
constexpr size_t kBudgetBytes = size_t{32} << 20;  // For a collection.
constexpr size_t kLargestAnswer = size_t{1} << 20;

void append_cell(std::string& out, const std::optional<std::string>& cell) {
  store::append_little_endian(out, static_cast<uint32_t>(cell ? cell->size() + 1 : 0));
  if (cell) {
    out += *cell;
  }
}

// Users choose the parameters, so the hash must resist collisions made on purpose.
std::string digest_of(std::string_view stamps, const Statement& statement) {
  std::string question(stamps);
  append_cell(question, statement.text);
  for (const sql::Parameter& parameter : statement.parameters) {
    std::visit(Overloaded{[&](sql::Null) { append_cell(question, std::nullopt); },
                          [&](int64_t number) { append_cell(question, std::to_string(number)); },
                          [&](const auto& string) { append_cell(question, string.data); }},
               parameter);
  }
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(question.data()), question.size(), digest.data());
  return {digest.begin(), digest.end()};
}

}  // namespace

Backfill::Backfill(const store::Store& store, std::string_view stamps, const Statement& statement)
    : store_(store),
      name_(digest_of(stamps, statement)),
      key_(store.keys().key(store.shard_of(name_), kRole)) {}

std::optional<Result> Backfill::find(redis::Call& call) const {
  if (!is_on()) {
    return std::nullopt;
  }
  redis::Pipeline pipeline;
  pipeline.command("HGET", key_).arg(name_).optional();
  const redis::Replies replies = store_.redis().read(pipeline, call);
  if (replies[0].kind() != redis::Reply::Kind::string) {
    return std::nullopt;
  }

  Result result;
  for (std::string_view bytes = replies[0].string(); !bytes.empty();) {
    for (auto& cell : result.emplace_back(store::take_little_endian<uint32_t>(bytes))) {
      const auto size = store::take_little_endian<uint32_t>(bytes);
      if (size > 0) {
        cell = store::take_bytes(bytes, size - 1);
      }
    }
  }
  return result;
}

void Backfill::keep(const Result& result, redis::Call& call) const {
  static const redis::Script kKeep{std::string(embedded::backfill_lua)};
  if (!is_on()) {
    return;
  }
  const size_t budget = kBudgetBytes / store_.shards();
  std::string bytes;
  for (const Cells& cells : result) {
    store::append_little_endian(bytes, static_cast<uint32_t>(cells.size()));
    for (const std::optional<std::string>& cell : cells) {
      append_cell(bytes, cell);
    }
    if (bytes.size() > std::min(kLargestAnswer, budget)) {
      return;
    }
  }
  redis::Pipeline pipeline;
  pipeline.script(kKeep, {&key_, 1}).optional().arg(name_).arg(bytes);
  pipeline.arg(store_.options().backfill_ttl.count()).arg(budget);
  store_.redis().read(pipeline, call);
}

void Backfill::delete_all(const store::Store& store, redis::Call& call) {
  redis::Pipeline pipeline;
  for (size_t shard = 0; shard < store.shards(); ++shard) {
    pipeline.command("UNLINK", store.keys().key(shard, kRole)).optional();
  }
  store.redis().read(pipeline, call);
}

}  // namespace riffle::archive
