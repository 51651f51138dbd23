#pragma once

// What the index's basic steps cost, in rough nanoseconds. Only their ratios matter, and only to
// speed: every choice that they guide is between ways to the same answer.

namespace riffle::local::cost {

inline constexpr double kBitmapRow = 0.003;  // One row of a pass over a bitmap.
inline constexpr double kListedRow = 0.8;    // Testing or setting the bit of a row in a list.
inline constexpr double kCode = 2.5;         // Reading a row's code.
inline constexpr double kSortedRow = 5;      // Taking part in a selection by sort keys.
inline constexpr double kLookup = 10;        // Finding the rows of one code.
inline constexpr double kScannedByte = 0.07;
inline constexpr double kCheckedValue = 40;  // Fetching a row's value, and matching it.

}  // namespace riffle::local::cost
