# Gives `target` the project's language level, include paths, warnings and sanitizers.
function(riffle_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/embedded)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-overlength-strings
                         $<$<BOOL:${RIFFLE_WERROR}>:-Werror>)
  if(RIFFLE_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${RIFFLE_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${RIFFLE_SANITIZE})
  endif()
endfunction()

# Builds the current folder as the static library riffle_<name>, linked to the other arguments.
function(riffle_layer name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(riffle_${name} STATIC ${sources})
  riffle_configure(riffle_${name})
  set_target_properties(riffle_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(riffle_${name} PRIVATE -fno-semantic-interposition)
  target_link_libraries(riffle_${name} PRIVATE fmt::fmt Boost::headers ${ARGN})
endfunction()

# Makes each text file a constant: scan.lua becomes riffle::embedded::scan_lua, in "scan.lua.h".
function(riffle_embed)
  foreach(path IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH path)
    cmake_path(GET path FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} symbol)
    file(READ ${path} text)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.h.in
                   ${PROJECT_BINARY_DIR}/embedded/${name}.h @ONLY)
  endforeach()
endfunction()
