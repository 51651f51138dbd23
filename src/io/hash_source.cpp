#include "io/hash_source.h"

#include <functional>
#include <utility>
#include <vector>

#include "io/cell_record.h"
#include "io/hash_scan.h"
#include "io/inference.h"
#include "model/text.h"

namespace riffle::io {
namespace {

class HashSource : public RecordSource {
 public:
  HashSource(std::string_view url, const Options& options, HashOptions hashes, Reporter reporter)
      : scan_(url, options, hashes.pattern),
        options_(std::move(hashes)),
        reporter_(std::move(reporter)) {}

  std::string infer_schema(const std::optional<std::string>& id) override {
    Inference inference(id);
    const auto accept = [&](const Place& /*place*/, const Cells& cells) {
      for (const auto& [name, cell] : cells) {
        inference.add_cell(name, cell, options_.notation);
      }
      inference.end_record();
    };
    read_hashes(accept, [&](const Place& place, const auto& why) { inference.skip(place, why); });
    return inference.schema(reporter_);
  }

  void read(const Schema& schema, RecordSink& sink) override {
    CellRecord record;
    const auto accept = [&](const Place& place, const Cells& cells) {
      for (const auto& [name, cell] : cells) {
        record.add({name, schema, options_.notation}, cell);
      }
      record.finish(place, sink);
    };
    read_hashes(accept, [&](const Place& place, const auto& why) { sink.refuse(place, why); });
  }

 private:
  using Cells = std::vector<std::pair<std::string_view, std::string_view>>;

  void read_hashes(const std::function<void(const Place&, const Cells&)>& accept,
                   const std::function<void(const Place&, const std::string&)>& refuse) {
    Cells cells;
    scan_.run([&](std::string_view key, const std::optional<HashScan::Contents>& contents) {
      const Place place{.name = "key " + excerpt(key)};
      reporter_.progress(std::nullopt);
      if (!contents) {
        return refuse(place, "the hash has too many fields to be one record");
      }
      cells.clear();
      if (!options_.key_field.empty()) {
        cells.emplace_back(options_.key_field, key);
      }
      for (size_t i = 0; i < contents->size(); i += 2) {
        cells.emplace_back((*contents)[i].string(), (*contents)[i + 1].string());
        if (!options_.key_field.empty() && cells.back().first == options_.key_field) {
          return refuse(place, "the hash has a field with the name that --key-field gives");
        }
      }
      for (const auto& [name, cell] : cells) {
        if (is_utf8(name) && is_utf8(cell)) {
          continue;
        }
        return refuse(place, "the field " + excerpt(name) + " is not valid UTF-8");
      }
      accept(place, cells);
    });
  }

  HashScan scan_;
  HashOptions options_;
  Reporter reporter_;
};

}  // namespace

std::unique_ptr<RecordSource> hash_source(std::string_view url, const Options& options,
                                          HashOptions hashes, const Reporter& reporter) {
  return std::make_unique<HashSource>(url, options, std::move(hashes), reporter);
}

}  // namespace riffle::io
