#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/notation.h"
#include "io/record_source.h"
#include "model/json.h"
#include "model/schema.h"

namespace riffle::io {

// A column of a table or a field of a hash: a name for values that all arrive as strings.
struct CellColumn {
  // The cells stay strings if `schema` has no field of this name.
  CellColumn(std::string_view name, const Schema& schema, Notation notation);

  std::string name;
  std::string key;  // The name as JSON, and a colon.
  const Field* field = nullptr;
  Notation notation;
};

// Makes JSON records of cells. Reuse one for many records.
class CellRecord {
 public:
  // An empty cell is left out. One that is not of its field's type stays a string, for the write
  // to refuse, unless an option would make it readable: then the refusal here names that option.
  void add(const CellColumn& column, std::string_view cell);

  // Hands over the record of the cells added since the last call.
  void finish(Place place, RecordSink& sink);

 private:
  void append_list(const CellColumn& column, std::string_view cell);
  void append_plain(const CellColumn& column, std::string_view cell);
  void append_number(const CellColumn& column, std::string_view cell);
  void append_time(const CellColumn& column, std::string_view cell);
  void refuse(const CellColumn& column, std::string_view cell, std::string_view cause);

  std::string json_;
  std::optional<std::string> refusal_;
  JsonParser parser_;
};

}  // namespace riffle::io
