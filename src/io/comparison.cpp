#include "io/comparison.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <future>

#include "io/text_reader.h"
#include "model/record_edit.h"
#include "model/row.h"
#include "model/text.h"
#include "store/draft.h"

namespace riffle::io {
namespace {

// The same for a record before it got its `_id` and after.
std::string with_blank_id(const Json& record) {
  return with_member(record, kAddedIdName, "0");
}

Schema schema_of_id(const Field& id) {
  return Schema::parse(fmt::format(R"({{"id":{0},"fields":{{{0}:"{1}"}}}})",
                                   to_json_string(id.name), to_string(id.type)));
}

void write_sized(File& file, std::string_view bytes) {
  const size_t size = bytes.size();
  file.write({reinterpret_cast<const char*>(&size), sizeof size});
  file.write(bytes);
}

std::string read_sized(File& file) {
  size_t size = 0;
  std::string bytes;
  file.read(bytes, sizeof size);
  std::memcpy(&size, bytes.data(), bytes.size());
  bytes.clear();
  file.read(bytes, size);
  return bytes;
}

}  // namespace

Digest digest_of(std::string_view json) {
  const XXH128_hash_t hash = XXH3_128bits(json.data(), json.size());
  return {hash.low64, hash.high64};
}

Comparison::Comparison(const Collection& collection, RecordSource& source, const Reporter& reporter)
    : schema_(Schema::parse(collection.describe().schema)),
      reporter_(reporter),
      id_schema_(schema_of_id(schema_.field(kIdColumn))) {
  list(collection);
  source.read(schema_, *this);
}

void Comparison::list(const Collection& collection) {
  Export records = collection.export_records({.sort = schema_.adds_id() ? "-_id" : ""});
  std::future<std::vector<std::string>> ahead;
  for (auto batch = records.next(); !batch.empty(); batch = ahead.get()) {
    ahead = std::async(std::launch::async, [&] { return records.next(); });
    reporter_.progress(std::nullopt);
    for (const std::string& json : batch) {
      const Json& record = parser_.parse(json, ErrorCode::data_loss);
      std::string id(Row(id_packer_.pack_declared(record)).id());
      if (schema_.adds_id()) {
        ids_by_content_[digest_of(with_blank_id(record))].push_back(id);
      }
      entries_[std::move(id)] = {.stored = digest_of(json), .is_stored = true};
    }
  }
}

void Comparison::add(Place place, std::string_view json) {
  try {
    store::require_record_size(json);
    compare(json);
    ++source_records_;
  } catch (const Error& error) {
    if (error.code() == ErrorCode::internal) {
      throw;
    }
    refuse(std::move(place), std::string(is_utf8(json) ? error.what() : kNotUtf8));
  }
}

void Comparison::refuse(Place place, std::string cause) {
  ++refused_;
  reporter_.refusal(place, cause);
}

// Of a repeated id only the record that an import would leave counts, so nothing is decided yet.
void Comparison::compare(std::string_view json) {
  const Json& record = parser_.parse(json, ErrorCode::invalid_record);
  const std::string text = minified(record.source);
  if (schema_.adds_id() && record.kind == JsonKind::object &&
      find_member(record, kAddedIdName) == nullptr) {
    packer_.pack(with_blank_id(record), 0);
    spool("", text);
    return;
  }
  const std::string id(Row(id_packer_.pack_declared(record)).id());
  Entry& entry = entries_[id];
  const bool is_equal = entry.is_stored && entry.stored == digest_of(text);
  if (!is_equal) {
    packer_.pack_declared(record);  // Refuses what does not fit.
  }
  if (schema_.version()) {
    const auto value = Row(packer_.pack_declared(record))[*schema_.version()].value();
    const int64_t version = value ? decode_integer(*value) : INT64_MIN;
    if (version < entry.source_version) {
      return;
    }
    entry.source_version = version;
  }
  entry.is_in_source = true;
  entry.spooled_as = is_equal ? 0 : spool(id, text);
}

uint64_t Comparison::spool(std::string_view id, std::string_view json) {
  write_sized(spool_, id);
  write_sized(spool_, json);
  return ++spooled_;
}

void Comparison::visit_missing_and_changed(const DifferenceVisitor& visit) {
  using Kind = Difference::Kind;
  spool_.seek(0);
  for (uint64_t number = 1; number <= spooled_; ++number) {
    const std::string id = read_sized(spool_);
    std::string json = read_sized(spool_);
    if (schema_.adds_id() && id.empty()) {
      if (!claim_equal_record(json)) {
        visit({.kind = Kind::missing, .json = std::move(json)});
      }
    } else if (const Entry& entry = entries_.at(id); entry.spooled_as == number) {
      visit({entry.is_stored ? Kind::changed : Kind::missing, id_text(id), std::move(json),
             entry.stored});
    }
  }
}

bool Comparison::claim_equal_record(std::string_view json) {
  const auto equal =
      ids_by_content_.find(digest_of(with_blank_id(parser_.parse(json, ErrorCode::internal))));
  if (equal == ids_by_content_.end()) {
    return false;
  }
  for (std::vector<std::string>& ids = equal->second; !ids.empty(); ids.pop_back()) {
    if (!std::exchange(entries_.at(ids.back()).is_in_source, true)) {
      return true;
    }
  }
  return false;
}

void Comparison::visit_extra(const DifferenceVisitor& visit) const {
  std::vector<std::pair<std::string_view, Digest>> extra;
  for (const auto& [id, entry] : entries_) {
    if (entry.is_stored && !entry.is_in_source) {
      extra.emplace_back(id, entry.stored);
    }
  }
  std::ranges::sort(extra);
  for (const auto& [id, stored] : extra) {
    visit({.kind = Difference::Kind::extra, .id = id_text(id), .stored = stored});
  }
}

std::string Comparison::id_text(std::string_view id) const {
  const bool is_number = schema_.field(kIdColumn).type == Type::integer;
  return is_number ? std::to_string(decode_integer(id)) : std::string(id);
}

}  // namespace riffle::io
