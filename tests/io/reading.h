#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_source.h"
#include "model/schema.h"

namespace riffle::io {

using Lines = std::vector<std::string>;

// What an import would do with a source, without Redis.
struct Reading : RecordSink {
  struct Terms {
    std::optional<std::string> schema{};  // Absent: inferred.
    std::optional<std::string> id{};
    FileOptions options{};
  };

  explicit Reading(std::string_view text) : Reading(text, Terms{}) {}
  Reading(std::string_view text, const Terms& terms) : Reading(File::in_memory(text), terms) {}

  Reading(File file, const Terms& terms) {
    const Reporter reporter{.notice = [&](const std::string& text) { notices += text + '\n'; }};
    try {
      const auto source = file_source(std::move(file), terms.options, reporter);
      schema = terms.schema ? *terms.schema : source->infer_schema(terms.id);
      source->read(Schema::parse(schema), *this);
    } catch (const Error& error) {
      failure = error.what();
    }
  }

  void add(Place /*place*/, std::string_view json) final { records.emplace_back(json); }
  void refuse(Place place, std::string cause) final {
    refusals += place.text() + ": " + cause + '\n';
  }

  std::string schema;
  Lines records;
  std::string refusals;
  std::string notices;
  std::string failure;
};

}  // namespace riffle::io
