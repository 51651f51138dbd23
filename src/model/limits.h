#pragma once

#include <cstddef>
#include <cstdint>

// Input past any of these is refused with `limit_exceeded`.
namespace riffle::limits {

inline constexpr size_t kRecordBytes = size_t{1} << 20;
inline constexpr size_t kDepth = 64;  // Of a record and of a filter.
inline constexpr size_t kIndexedStringBytes = size_t{64} << 10;
inline constexpr size_t kFields = 256;
inline constexpr size_t kFieldNameBytes = 256;
inline constexpr size_t kSchemaBytes = size_t{1} << 20;
inline constexpr size_t kQueryBytes = size_t{4} << 20;  // As JSON.
inline constexpr size_t kViews = 32;
inline constexpr size_t kShards = 1024;
inline constexpr size_t kSortKeys = 8;
inline constexpr size_t kFilterBytes = size_t{256} << 10;  // With its params.
inline constexpr size_t kInValues = 10'000;
inline constexpr size_t kConditions = 1024;
inline constexpr uint64_t kPageItems = 1000;
inline constexpr size_t kProjectedFields = 1024;
inline constexpr uint64_t kFeedEntries = 10'000'000;
inline constexpr size_t kFacets = 64;
inline constexpr uint64_t kFacetValues = 10'000;

}  // namespace riffle::limits
