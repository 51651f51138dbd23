#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include <nlohmann/json.hpp>

#include "model_check/subject.h"

namespace riffle::test {
namespace {

using nlohmann::json;

json ids_of(const json& page) {
  json ids = json::array();
  for (const json& item : page.at("items")) {
    ids.push_back(item.at("id"));
  }
  return ids;
}

// Follows the cursors from `page` to that end of the list, and leaves the last page read in it.
json walk(Subject& subject, json request, json& page, bool forwards) {
  json ids = ids_of(page);
  const json total = page.at("total");
  while (page.at(forwards ? "has_next" : "has_prev") && ids.size() <= total) {
    request[forwards ? "after" : "before"] = page.at(forwards ? "end_cursor" : "start_cursor");
    page = json::parse(subject.query(request.dump()));
    EXPECT_EQ(page.at("total"), total);
    const json more = ids_of(page);
    if (more.empty()) {
      break;
    }
    ids.insert(forwards ? ids.end() : ids.begin(), more.begin(), more.end());
  }
  return ids;
}

// The cases give the values of text facets folded, and all of those are ASCII.
json folded_facets(json facets, const json& schema) {
  for (const auto& facet : facets.items()) {
    if (schema["fields"][facet.key()] != "text") {
      continue;
    }
    for (json& entry : facet.value()) {
      for (char& letter : entry["value"].get_ref<std::string&>()) {
        letter = static_cast<char>(std::tolower(letter));
      }
    }
  }
  return facets;
}

}  // namespace

std::vector<std::string> reported_cases() {
  std::ifstream file("../shared/cases/reported.jsonl");
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) {
    lines.push_back(line);
  }
  return lines;
}

void check_reported_case(Subject& subject, const std::string& line) {
  const json example = json::parse(line);
  SCOPED_TRACE(example["name"].dump());
  subject.create(example["schema"].dump());
  std::vector<std::string> records;
  for (const json& record : example["records"]) {
    records.push_back(record.dump());
  }
  subject.put_many(records);

  for (const json& check : example["checks"]) {
    SCOPED_TRACE(check["request"].dump());
    json page = json::parse(subject.query(check["request"].dump()));
    EXPECT_EQ(page.at("total"), check["total"]);
    if (check.contains("facets")) {
      EXPECT_EQ(folded_facets(page.at("facets"), example["schema"]), check["facets"]);
    }
    if (check.value("walk", false)) {
      EXPECT_EQ(walk(subject, check["request"], page, true), check["ids"]);
      EXPECT_EQ(walk(subject, check["request"], page, false), check["ids"]);
    } else {
      EXPECT_EQ(ids_of(page), check["ids"]);
    }
  }
}

}  // namespace riffle::test
