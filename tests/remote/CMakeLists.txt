riffle_test(remote riffle::riffle riffle_remote riffle_redis riffle_model_check riffle_test_support)

add_executable(remote_asker asker/main.cpp)
riffle_configure(remote_asker)
target_link_libraries(remote_asker PRIVATE riffle::riffle Threads::Threads)
add_dependencies(remote_test remote_asker)
target_compile_definitions(remote_test PRIVATE RIFFLE_ASKER="$<TARGET_FILE:remote_asker>")
