riffle_test(faults riffle::riffle riffle_test_support)

add_executable(fault_victim victim/main.cpp)
riffle_configure(fault_victim)
target_link_libraries(fault_victim PRIVATE riffle::riffle)
add_dependencies(faults_test fault_victim)
target_compile_definitions(faults_test PRIVATE RIFFLE_FAULT_VICTIM="$<TARGET_FILE:fault_victim>")
