# Both are used as headers alone, so that the program has fewer libraries to load when it starts.
find_package(CLI11 REQUIRED)
find_path(toml_include_folder toml++/toml.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(riffle_program ${sources})
riffle_configure(riffle_program)
target_include_directories(riffle_program PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(riffle_program SYSTEM PRIVATE ${toml_include_folder})
target_compile_definitions(riffle_program PRIVATE RIFFLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(riffle_program PRIVATE riffle_http riffle_io riffle_engine riffle_query
                      riffle_model CLI11::CLI11 fmt::fmt PkgConfig::utf8proc Threads::Threads)
set_target_properties(riffle_program PROPERTIES OUTPUT_NAME riffle
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(command_line.cpp config_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
