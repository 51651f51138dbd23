#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "model/schema.h"

namespace riffle::io {

// Where a record is in its source: on a line, counted from 1, or else under a name.
struct Place {
  uint64_t line = 0;
  std::string name{};  // Such as `key "user:7"`.

  std::string text() const { return name.empty() ? "line " + std::to_string(line) : name; }
};

// What an import tells its user as it goes. Every call comes on the importing thread.
struct Reporter {
  // Something that the user may want done otherwise, with the option that does so.
  std::function<void(const std::string& message)> notice = [](const auto&) {};

  // In the source's order.
  std::function<void(const Place& place, const std::string& cause)> refusal = [](const auto&,
                                                                                 const auto&) {};

  // How much of the source this reading has covered, if its size is known.
  std::function<void(std::optional<double> fraction)> progress = [](auto) {};
};

// Takes a source's records, in order.
class RecordSink {
 public:
  virtual ~RecordSink() = default;

  // `json` has not been checked, and lives only for the call.
  virtual void add(Place place, std::string_view json) = 0;

  // The source could not make a record of what is at `place`.
  virtual void refuse(Place place, std::string cause) = 0;
};

// Records from outside Riffle. A source's memory does not grow with its size, except to tell
// whether ids are distinct.
class RecordSource {
 public:
  virtual ~RecordSource() = default;

  // A schema that fits the records, as JSON, with `id` as its id if that is given. Call it at most
  // once, before read().
  virtual std::string infer_schema(const std::optional<std::string>& id) = 0;

  // Hands every record to `sink`, with values of the types that `schema` gives them. The read was
  // complete if it neither threw nor refused anything. Call it once.
  virtual void read(const Schema& schema, RecordSink& sink) = 0;
};

}  // namespace riffle::io
