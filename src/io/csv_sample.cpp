#include "io/csv_sample.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "model/text.h"
#include "riffle/error.h"

namespace riffle::io {
namespace {

std::optional<char> declared_delimiter(std::string_view text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  return line.size() == 5 && line.starts_with("sep=") ? std::optional(line.back()) : std::nullopt;
}

CsvSample parse_sample(std::string_view text, CsvDialect dialect) {
  CsvSample sample{dialect, {}};
  const uint64_t first_line = declared_delimiter(text) ? 2 : 1;
  CsvParser parser(dialect, [&](const CsvRow& row) {
    if (row.line < first_line) {
      return;
    }
    SampleRow copy{row.line, {}, row.cells.size(), std::string(row.fault)};
    for (const std::string_view cell : row.cells) {
      copy.cells.emplace_back(trimmed(cell));
    }
    while (!copy.cells.empty() && copy.cells.back().empty()) {
      copy.cells.pop_back();
    }
    sample.rows.push_back(std::move(copy));
  });
  parser.feed(text);
  parser.finish();
  return sample;
}

// The commonest key and its count. The smaller key wins a tie.
std::pair<size_t, size_t> commonest(const std::map<size_t, size_t>& counts) {
  if (counts.empty()) {
    return {0, 0};
  }
  return *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
}

// How many rows `delimiter` splits into the same number of cells, and that number.
std::pair<size_t, size_t> regularity(std::string_view text, char delimiter) {
  std::map<size_t, size_t> widths;
  size_t unsplit = 0;
  const CsvSample sample = parse_sample(text, {delimiter, true});
  for (const SampleRow& row : sample.rows) {
    if (row.width > 1) {
      ++widths[row.width];
    }
    if (row.width == 1) {
      ++unsplit;
    }
  }
  const auto [width, rows] = commonest(widths);
  const bool splits_first_row = rows > 0 && sample.rows.front().width > 1;
  if (rows <= unsplit && !splits_first_row) {
    return {0, 0};
  }
  return {rows, width};
}

char likeliest_delimiter(std::string_view text) {
  constexpr size_t kEnoughBytes = size_t{32} << 10;
  text = text.substr(0, text.find_first_of("\r\n", kEnoughBytes));
  char best = ',';
  std::pair<size_t, size_t> best_regularity = regularity(text, best);
  std::optional<char> rival;
  for (const char candidate : {';', '\t', '|'}) {
    if (text.find(candidate) == std::string_view::npos) {
      continue;
    }
    const std::pair<size_t, size_t> candidate_regularity = regularity(text, candidate);
    if (candidate_regularity.first > 0 && candidate_regularity == best_regularity) {
      rival = candidate;
    } else if (candidate_regularity > best_regularity) {
      best = candidate;
      best_regularity = candidate_regularity;
      rival.reset();
    }
  }
  if (rival) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("both {} and {} split the rows evenly; choose one with --delimiter",
                            excerpt({&best, 1}), excerpt({&*rival, 1})));
  }
  return best;
}

// Whether a space follows every delimiter of the first line that has one, and of the next.
bool is_padded(std::string_view text, char delimiter) {
  const size_t first = text.find(delimiter);
  if (first == std::string_view::npos) {
    return false;
  }
  const size_t next = text.find(delimiter, text.find_first_of("\r\n", first));
  const size_t end = text.find_first_of("\r\n", next);
  for (size_t at = first; at < end; at = text.find(delimiter, at + 1)) {
    if (text.substr(at + 1, 1) != " ") {
      return false;
    }
  }
  return true;
}

}  // namespace

CsvSample CsvSample::read(std::string_view text, std::optional<char> delimiter, Quoting quoting) {
  if (!delimiter) {
    delimiter = declared_delimiter(text);
  }
  if (!delimiter) {
    delimiter = likeliest_delimiter(text);
  }
  return parse_sample(text, {*delimiter, is_padded(text, *delimiter), quoting});
}

size_t CsvSample::usual_extent() const {
  std::map<size_t, size_t> extents;
  for (const SampleRow& row : rows) {
    if (row.fault.empty()) {
      ++extents[row.cells.size()];
    }
  }
  return commonest(extents).first;
}

}  // namespace riffle::io
