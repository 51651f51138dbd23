# The C++ blocks of the manual, in order, become the body of one function.
set(page ${PROJECT_SOURCE_DIR}/docs/library.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} rest)
while(rest MATCHES "```cpp\n([^`]*)```(.*)")
  string(APPEND code "${CMAKE_MATCH_1}")
  set(rest "${CMAKE_MATCH_2}")
endwhile()
string(REGEX MATCH "```text\n([^`]*)```" _ "${rest}")
set(printed "${CMAKE_MATCH_1}")
configure_file(library_page.h.in ${PROJECT_BINARY_DIR}/embedded/library_page.h @ONLY)

riffle_test(manual riffle::riffle riffle_test_support)
