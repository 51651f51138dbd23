#include "io/importer.h"

#include <fmt/core.h>

#include <future>
#include <utility>
#include <vector>

#include "io/text_reader.h"
#include "model/text.h"

namespace riffle::io {
namespace {

// Records laid end to end, and what the source refused between them.
struct Batch {
  struct Entry {
    Place place;
    size_t end = 0;  // In `bytes`, which holds its record or else the cause of its refusal.
    bool is_record = true;
  };

  bool is_full() const { return entries.size() >= 32768 || bytes.size() >= size_t{16} << 20; }

  std::vector<std::string_view> records() const {
    std::vector<std::string_view> records;
    size_t start = 0;
    for (const Entry& entry : entries) {
      if (entry.is_record) {
        records.emplace_back(bytes.data() + start, entry.end - start);
      }
      start = entry.end;
    }
    return records;
  }

  std::string bytes;
  std::vector<Entry> entries;
};

class BatchWriter : public RecordSink {
 public:
  BatchWriter(const Collection& collection, const Reporter& reporter)
      : collection_(collection), reporter_(reporter) {}

  void add(Place place, std::string_view json) override { append(std::move(place), json, true); }
  void refuse(Place place, std::string cause) override { append(std::move(place), cause, false); }

  ImportResult finish() {
    send();
    await();
    return result_;
  }

  // Lets the batch under way end, and adds to `error` that earlier ones were written.
  [[noreturn]] void fail(const Error& error) {
    await();
    if (result_.written == 0) {
      throw Error(error);
    }
    throw Error(error.code() == ErrorCode::unavailable ? ErrorCode::outcome_unknown : error.code(),
                fmt::format("the import stopped after writing at least {} records: {}",
                            result_.written, error.what()));
  }

 private:
  void append(Place place, std::string_view bytes, bool is_record) {
    filling_.bytes += bytes;
    filling_.entries.push_back({std::move(place), filling_.bytes.size(), is_record});
    if (filling_.is_full()) {
      send();
    }
  }

  void send() {
    await();
    std::swap(filling_, sent_);
    filling_.bytes.clear();
    filling_.entries.clear();
    write_ =
        std::async(std::launch::async, [this] { return collection_.put_many(sent_.records()); });
  }

  void await() {
    if (!write_.valid()) {
      return;
    }
    const WriteResult outcome = write_.get();
    result_.written += outcome.written;
    result_.stale += outcome.stale;

    auto error = outcome.errors.begin();
    size_t index = 0;
    size_t start = 0;
    for (const Batch::Entry& entry : sent_.entries) {
      const std::string_view bytes(sent_.bytes.data() + start, entry.end - start);
      start = entry.end;
      if (!entry.is_record) {
        report(entry.place, bytes);
      } else if (error != outcome.errors.end() && error->index == index++) {
        report(entry.place, is_utf8(bytes) ? error->cause : kNotUtf8);
        ++error;
      }
    }
  }

  void report(const Place& place, std::string_view cause) {
    ++result_.refused;
    reporter_.refusal(place, std::string(cause));
  }

  const Collection& collection_;
  const Reporter& reporter_;
  ImportResult result_;
  Batch filling_;
  Batch sent_;
  std::future<WriteResult> write_;  // Last, so that it is waited for before `sent_` goes.
};

std::optional<std::string> existing_schema(const Collection& collection) {
  try {
    return collection.describe().schema;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unknown_collection) {
      throw;
    }
    return std::nullopt;
  }
}

}  // namespace

ImportTarget open_target(const Client& client, std::string_view name, RecordSource& source,
                         const TargetOptions& options) {
  const Collection collection = client.collection(name);
  const std::optional<std::string> schema =
      options.schema ? options.schema : existing_schema(collection);
  if (!schema) {
    std::string inferred = source.infer_schema(options.id);
    return {client.create(name, inferred), std::move(inferred)};
  }
  const std::string id = Schema::parse(*schema).field(kIdColumn).name;
  if (options.id && *options.id != id) {
    throw Error(ErrorCode::invalid_request, fmt::format("--id is {}, but the schema's id is {}",
                                                        excerpt(*options.id), excerpt(id)));
  }
  return {options.schema ? client.create(name, *schema) : collection, std::nullopt};
}

ImportResult import_records(RecordSource& source, const Collection& collection,
                            const Reporter& reporter) {
  const Schema schema = Schema::parse(collection.describe().schema);
  BatchWriter writer(collection, reporter);
  try {
    source.read(schema, writer);
    return writer.finish();
  } catch (const Error& error) {
    writer.fail(error);
  }
}

}  // namespace riffle::io
