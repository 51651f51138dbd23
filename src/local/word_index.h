#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "local/bitmap.h"
#include "local/dictionary.h"
#include "local/postings.h"
#include "local/words.h"
#include "query/glob.h"

namespace riffle::local {

struct CodedValues;

// The rows of each word (local/words.h) of a string column.
class WordIndex {
 public:
  // Words of which every match of some glob has at least one.
  struct Clue {
    CodeRanges words;
    Postings::Estimate estimate;
    bool is_proof = false;  // Whether every row that has one is a match.
  };

  WordIndex(const CodedValues& values, const std::stop_token& stop);

  // The most telling first. It spends no more than about `budget` on finding them.
  std::vector<Clue> clues(const Glob& glob, double budget) const;

  Bitmap rows_with(const Clue& clue) const { return postings_.rows_with(clue.words); }

  // The rows that contain `text`, if that is one of the bytes that have a bitmap: the separators,
  // which are in no word, and those that are in too many.
  std::optional<Bitmap> rows_containing_byte(std::string_view text) const;

  size_t memory_bytes() const;

 private:
  void keep_byte_bitmaps(const BitmapTable& by_byte);
  CodeRanges words_around(Word word) const;

  size_t rows_;
  Dictionary words_;
  Postings postings_;
  std::string bytes_with_bitmaps_;
  BitmapTable byte_bitmaps_;
};

}  // namespace riffle::local
