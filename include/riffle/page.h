#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace riffle {

struct FacetValue {
  std::string value;  // As JSON.
  uint64_t count = 0;
};

struct Facet {
  std::string field;
  std::vector<FacetValue> values;  // Most frequent first, ties by value.
};

struct Explanation {
  std::string engine;  // "local" or "redis".

  // "index", "view", "result set", "scan", "page cache", "archive" or "backfill".
  std::string source;
  std::string plan;
  uint64_t round_trips = 0;
  std::chrono::nanoseconds time{};
};

// The answer to a Query. It owns its bytes.
struct Page {
  std::vector<std::string> items;  // JSON objects, in order.
  uint64_t total = 0;              // All the matches, wherever the page lies.
  std::optional<uint64_t> page;    // Absent with a cursor, and with limit 0.
  std::optional<uint64_t> pages;   // Absent with limit 0.
  bool has_next = false;
  bool has_prev = false;
  std::optional<std::string> start_cursor;  // Both absent when there are no items.
  std::optional<std::string> end_cursor;
  std::optional<uint64_t> position;  // Of the `around` record among the matches, from 1.
  std::vector<Facet> facets;
  std::optional<Explanation> explain;
  std::string source;  // As Explanation::source. Always set, and not in the JSON form.
};

std::string to_json(const Page& page);

}  // namespace riffle
