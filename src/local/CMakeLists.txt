riffle_layer(local riffle_store riffle_redis riffle_query riffle_model hwy::hwy PkgConfig::xxhash
             Threads::Threads)

# Highway compiles these once for each instruction set, by including them. AVX3_DL, which it leaves
# out unless asked, counts the bits of a vector in one instruction.
set_source_files_properties(bits.cpp value_scan.cpp PROPERTIES
                            COMPILE_DEFINITIONS HWY_WANT_AVX3_DL SKIP_UNITY_BUILD_INCLUSION ON)
