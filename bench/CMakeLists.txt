file(GLOB sources CONFIGURE_DEPENDS redis_engine/*.cpp)
add_executable(redis_engine_bench ${sources})
riffle_configure(redis_engine_bench)
target_link_libraries(redis_engine_bench PRIVATE riffle::riffle riffle_model riffle_test_support
                      fmt::fmt PkgConfig::hiredis Threads::Threads)
