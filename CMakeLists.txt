cmake_minimum_required(VERSION 3.25)
project(riffle VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Filtered, sorted, paged lists on plain Redis")

option(RIFFLE_PROGRAM "Build the riffle program" ${PROJECT_IS_TOP_LEVEL})
option(RIFFLE_TESTS "Build the tests and benchmarks" OFF)
option(RIFFLE_WERROR "Treat warnings as errors" OFF)
set(RIFFLE_SANITIZE "" CACHE STRING "The value of -fsanitize, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# Each folder may include only those before it.
set(library_folders src/model src/query src/redis src/sql src/store src/remote src/local
                    src/archive src/engine)
set(folders ${library_folders})
if(RIFFLE_PROGRAM)
  list(APPEND folders src/io src/http apps/riffle)
endif()
if(RIFFLE_TESTS)
  enable_testing()
  list(APPEND folders tests bench examples)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()

include(cmake/install.cmake)
