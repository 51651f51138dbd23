#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "io/file.h"
#include "io/record_source.h"
#include "model/row_packer.h"
#include "riffle/collection.h"

namespace riffle::io {

// XXH3-128 of a record's minified JSON.
using Digest = std::pair<uint64_t, uint64_t>;
Digest digest_of(std::string_view json);

struct Difference {
  enum class Kind { missing, changed, extra };  // As seen from the collection.

  Kind kind;
  std::optional<std::string> id{};  // Nothing for a record that has yet to get its `_id`.
  std::string json{};               // The source's record, unless it is extra.
  Digest stored{};                  // Of the collection's record, unless it is missing.
};

using DifferenceVisitor = std::function<void(Difference difference)>;

// How a collection differs from a source. Records are equal if their minified bytes are. Those that
// come without the `_id` that the collection adds are paired by content, each at most once.
//
// The collection is read first. So what a writer puts in the source and then in the collection is
// never taken for extra: if it was listed here, the source's later read has it too.
// Memory holds a digest for each id, and a temporary file the records that differ.
class Comparison : private RecordSink {
 public:
  // Reads both to their end, or throws.
  Comparison(const Collection& collection, RecordSource& source, const Reporter& reporter);

  uint64_t source_records() const { return source_records_; }
  uint64_t refused() const { return refused_; }

  // Call each once, in this order. The first goes in the source's order and the second by id.
  void visit_missing_and_changed(const DifferenceVisitor& visit);
  void visit_extra(const DifferenceVisitor& visit) const;

 private:
  struct Entry {
    Digest stored{};
    int64_t source_version = INT64_MIN;
    uint64_t spooled_as = 0;  // Which record of the spool is to replace it, from 1.
    bool is_stored = false;
    bool is_in_source = false;
  };

  void list(const Collection& collection);
  void add(Place place, std::string_view json) override;
  void refuse(Place place, std::string cause) override;
  void compare(std::string_view json);
  uint64_t spool(std::string_view id, std::string_view json);
  bool claim_equal_record(std::string_view json);
  std::string id_text(std::string_view id) const;

  const Schema schema_;
  const Reporter& reporter_;
  JsonParser parser_;
  RowPacker packer_{schema_};
  const Schema id_schema_;  // Has only the id, to find that without packing the rest.
  RowPacker id_packer_{id_schema_};

  boost::unordered_flat_map<std::string, Entry> entries_;  // By the id's value.
  boost::unordered_flat_map<Digest, std::vector<std::string>> ids_by_content_;  // Newest first.
  File spool_ = File::temporary();
  uint64_t spooled_ = 0;
  uint64_t source_records_ = 0;
  uint64_t refused_ = 0;
};

}  // namespace riffle::io
