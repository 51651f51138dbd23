# Found by find_package(riffle). It defines the target riffle::riffle.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/riffle-targets.cmake)
