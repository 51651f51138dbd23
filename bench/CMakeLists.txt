file(GLOB sources CONFIGURE_DEPENDS redis_engine/*.cpp)
add_executable(redis_engine_bench ${sources})
riffle_configure(redis_engine_bench)
target_link_libraries(redis_engine_bench PRIVATE riffle::riffle riffle_model riffle_test_support
                      fmt::fmt PkgConfig::hiredis Threads::Threads)

add_executable(sql_import_bench sql_import/main.cpp redis_engine/report.cpp)
riffle_configure(sql_import_bench)
target_include_directories(sql_import_bench PRIVATE redis_engine)
target_link_libraries(sql_import_bench PRIVATE riffle::riffle riffle_io riffle_sql riffle_model
                      riffle_test_support fmt::fmt)

add_executable(archive_bench archive/main.cpp redis_engine/report.cpp)
riffle_configure(archive_bench)
target_include_directories(archive_bench PRIVATE redis_engine)
target_link_libraries(archive_bench PRIVATE riffle::riffle riffle_sql riffle_model
                      riffle_test_support fmt::fmt)

add_executable(time_queries time_queries.cpp)
riffle_configure(time_queries)
target_link_libraries(time_queries PRIVATE riffle::riffle)

add_executable(floor floor.cpp ../tests/support/loopback.cpp)
riffle_configure(floor)
target_include_directories(floor PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(floor PRIVATE fmt::fmt)

add_custom_target(benchmarks)
add_dependencies(benchmarks riffle_program redis_engine_bench sql_import_bench archive_bench
                 time_queries floor)
