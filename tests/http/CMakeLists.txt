riffle_test(http riffle_http riffle_engine riffle_model riffle_model_check riffle_test_support
            nlohmann_json::nlohmann_json Boost::headers)
add_dependencies(http_test leaderboard)
target_compile_definitions(http_test PRIVATE RIFFLE_LEADERBOARD="$<TARGET_FILE:leaderboard>")
