#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "io/distinct_values.h"
#include "io/field_evidence.h"
#include "io/notation.h"
#include "io/record_source.h"
#include "model/json.h"

namespace riffle::io {

// Finds the schema under which every record that it is shown is accepted unchanged. A member that
// no type can hold is left out of the schema: it is stored, but cannot be filtered or sorted on.
class Inference {
 public:
  explicit Inference(std::optional<std::string> id) : chosen_id_(std::move(id)) {}

  void add_record(const Json& object);

  // The same for a record of cells.
  void add_cell(std::string_view name, std::string_view cell, const Notation& notation);
  void end_record();

  // Notes a record that could not be read.
  void skip(const Place& place, const std::string& cause);

  // Throws `invalid_record` if there were no records, and `invalid_request` if the id is unfit.
  std::string schema(const Reporter& reporter);

 private:
  struct Member {
    std::string name;
    FieldEvidence evidence;
    std::unique_ptr<DistinctValues> values;  // If it may become the id.
  };

  Member* member(std::string_view name);
  const Member* find(std::string_view name) const;
  void add_members(const Json& object, bool in_list);
  void add_value(const Json& value, bool in_list);
  const Member* id_as_chosen(const Reporter& reporter) const;
  const Member* id_by_name(const Reporter& reporter) const;
  std::optional<std::string_view> flaw_as_id(const Member& candidate) const;

  std::optional<std::string> chosen_id_;
  uint64_t records_ = 0;
  std::optional<std::string> first_fault_;

  std::deque<Member> members_;  // In the order in which they were first met.
  std::unordered_map<std::string_view, size_t> positions_;
  size_t expected_ = 0;  // Records mostly repeat their members' order.
  std::string path_;
};

}  // namespace riffle::io
