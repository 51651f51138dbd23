#pragma once

#include <postgres_ext.h>

// The built-in types' numbers, which never change. Only the server's headers declare them.
namespace riffle::sql::postgres_type {

inline constexpr Oid inferred = 0;
inline constexpr Oid boolean = 16;
inline constexpr Oid bytea = 17;
inline constexpr Oid int8 = 20;
inline constexpr Oid int2 = 21;
inline constexpr Oid int4 = 23;
inline constexpr Oid json = 114;
inline constexpr Oid float4 = 700;
inline constexpr Oid float8 = 701;
inline constexpr Oid date = 1082;
inline constexpr Oid timestamp = 1114;
inline constexpr Oid timestamptz = 1184;
inline constexpr Oid numeric = 1700;
inline constexpr Oid jsonb = 3802;

}  // namespace riffle::sql::postgres_type
