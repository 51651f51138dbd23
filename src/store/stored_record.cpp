#include "store/stored_record.h"

#include "store/little_endian.h"

namespace riffle::store {

StoredRecord StoredRecord::decode(std::string_view bytes) {
  StoredRecord record;
  record.version = take_little_endian<uint64_t>(bytes);
  record.created = take_little_endian<int64_t>(bytes);
  record.chunk = take_little_endian<uint64_t>(bytes);
  record.json = bytes;
  return record;
}

std::string StoredRecord::encode() const {
  std::string bytes;
  bytes.reserve(kHeaderBytes + json.size());
  append_little_endian(bytes, version);
  append_little_endian(bytes, created);
  append_little_endian(bytes, chunk);
  bytes += json;
  return bytes;
}

}  // namespace riffle::store
