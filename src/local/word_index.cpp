#include "local/word_index.h"

#include <algorithm>
#include <array>
#include <utility>

#include "local/coder.h"
#include "local/costs.h"
#include "local/stopped.h"

namespace riffle::local {

namespace {

constexpr size_t kAsciiBytes = 128;
constexpr size_t kMaxClues = 16;

std::vector<Word> words_of(const Glob& glob) {
  const std::vector<std::string_view> literals = glob.literals();
  std::vector<Word> words;
  for (const std::string_view& literal : literals) {
    const bool is_prefix = &literal == &literals.front() && !glob.prefix().empty();
    const bool is_suffix = &literal == &literals.back() && !glob.suffix().empty();
    for_each_word(literal, [&](Word word) {
      words.push_back(
          {word.text, word.may_start_earlier && !is_prefix, word.may_end_later && !is_suffix});
    });
  }
  return words;
}

}  // namespace

WordIndex::WordIndex(const CodedValues& values, const std::stop_token& stop)
    : rows_(values.lists.rows()) {
  constexpr size_t kBatchRows = 64;  // One word of a bitmap.
  Coder coder;
  BitmapTable by_byte(kAsciiBytes, rows_);
  std::vector<std::string_view> batch;
  for (size_t first = 0; first < rows_; first += kBatchRows) {
    throw_if_stopped(stop);
    const size_t end = std::min(first + kBatchRows, rows_);
    batch.clear();
    for (size_t index = values.lists.starts[first]; index < values.lists.starts[end]; ++index) {
      batch.push_back(values.dictionary[values.lists.codes[index]]);
      prefetch(batch.back());
    }
    std::array<uint64_t, 256> rows_by_byte{};
    auto value = batch.begin();
    for (size_t row = first; row < end; ++row) {
      for (size_t left = values.lists[row].size(); left > 0; --left, ++value) {
        for_each_word(*value, [&](Word word) { coder.add(word.text); });
        for (const char byte : *value) {
          rows_by_byte[static_cast<unsigned char>(byte)] |= uint64_t{1} << (row - first);
        }
      }
      coder.end_row();
    }
    for (size_t byte = 0; byte < kAsciiBytes; ++byte) {
      by_byte[byte][first / kBatchRows] = rows_by_byte[byte];
    }
  }
  keep_byte_bitmaps(by_byte);

  CodedValues words = std::move(coder).finish();
  postings_ = Postings(words.lists, words.dictionary.size());
  words_ = std::move(words.dictionary);
}

void WordIndex::keep_byte_bitmaps(const BitmapTable& by_byte) {
  for (size_t byte = 0; byte < kAsciiBytes; ++byte) {
    const bool is_separator =
        kind_of_character(static_cast<char>(byte)) == CharacterKind::separator;
    if (count_bits(by_byte[byte]) > (is_separator ? 0 : rows_ / 8)) {
      bytes_with_bitmaps_ += static_cast<char>(byte);
    }
  }
  byte_bitmaps_ = BitmapTable(bytes_with_bitmaps_.size(), rows_);
  for (size_t index = 0; index < bytes_with_bitmaps_.size(); ++index) {
    std::ranges::copy(by_byte[static_cast<unsigned char>(bytes_with_bitmaps_[index])],
                      byte_bitmaps_[index].begin());
  }
}

std::optional<Bitmap> WordIndex::rows_containing_byte(std::string_view text) const {
  const size_t index = text.size() == 1 ? bytes_with_bitmaps_.find(text) : std::string::npos;
  if (index == std::string::npos) {
    return std::nullopt;
  }
  Bitmap rows = Bitmap::none(rows_);
  or_bits(rows.bits(), byte_bitmaps_[index]);
  return rows;
}

// The index's words are in order, so only one that may start earlier needs a scan of them all.
// Those come last, when other clues may have made them needless.
std::vector<WordIndex::Clue> WordIndex::clues(const Glob& glob, double budget) const {
  const std::optional<std::string_view> substring = glob.as_substring();
  std::vector<Word> words = words_of(glob);
  std::partition(words.begin(), words.end(), [](Word word) { return !word.may_start_earlier; });

  const double scan_cost = cost::kScannedByte * static_cast<double>(words_.bytes_in(words_.all()));
  std::vector<Clue> clues;
  for (const Word word : words) {
    const bool is_proof = word.text == substring;
    if (word.may_start_earlier) {
      if (scan_cost > budget || (word.text.size() == 1 && !is_proof)) {
        continue;
      }
      budget -= scan_cost;
    }
    CodeRanges codes = words_around(word);
    const Postings::Estimate estimate = postings_.estimate(codes);
    clues.push_back({std::move(codes), estimate, is_proof});
    budget = std::min(budget, estimate.rows * cost::kCheckedValue);
    if (is_proof || clues.size() == kMaxClues) {
      break;
    }
  }
  std::ranges::sort(clues, {},
                    [](const Clue& clue) { return clue.is_proof ? -1 : clue.estimate.rows; });
  return clues;
}

CodeRanges WordIndex::words_around(Word word) const {
  if (word.may_start_earlier) {
    const Glob glob =
        word.may_end_later ? Glob::containing(word.text) : Glob::ending_with(word.text);
    return words_.matching(glob, words_.all());
  }
  if (word.may_end_later) {
    return {words_.starting_with(word.text)};
  }
  const std::optional<Code> code = words_.find(word.text);
  return code ? CodeRanges{{*code, *code + 1}} : CodeRanges{};
}

size_t WordIndex::memory_bytes() const {
  return words_.memory_bytes() + postings_.memory_bytes() + byte_bitmaps_.memory_bytes();
}

}  // namespace riffle::local
