# Only scripts/fuzz.sh asks for these.
if(NOT RIFFLE_SANITIZE MATCHES "fuzzer-no-link")
  return()
endif()

add_custom_target(fuzzers)
foreach(name cursor filter glob schema)
  add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
  riffle_configure(${name}_fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE riffle_query riffle_model -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endforeach()
