#pragma once

#include <postgres_ext.h>

// The built-in types' numbers, which never change. Only the server's headers declare them.
namespace riffle::sql::postgres_type {

inline constexpr Oid kInferred = 0;
inline constexpr Oid kBoolean = 16;
inline constexpr Oid kBytea = 17;
inline constexpr Oid kInt8 = 20;
inline constexpr Oid kInt2 = 21;
inline constexpr Oid kInt4 = 23;
inline constexpr Oid kJson = 114;
inline constexpr Oid kFloat4 = 700;
inline constexpr Oid kFloat8 = 701;
inline constexpr Oid kDate = 1082;
inline constexpr Oid kTimestamp = 1114;
inline constexpr Oid kTimestamptz = 1184;
inline constexpr Oid kNumeric = 1700;
inline constexpr Oid kJsonb = 3802;

}  // namespace riffle::sql::postgres_type
