riffle_test(cli riffle_test_support nlohmann_json::nlohmann_json)
add_dependencies(cli_test riffle_program)
target_compile_definitions(cli_test PRIVATE
                           RIFFLE_PROGRAM_FOLDER="$<TARGET_FILE_DIR:riffle_program>")
