# A user's project, which scripts/check-install.sh builds outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(RIFFLE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(riffle GIT_REPOSITORY ${RIFFLE_GIT_URL} GIT_TAG ${RIFFLE_GIT_TAG})
  FetchContent_MakeAvailable(riffle)
else()
  find_package(riffle 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE riffle::riffle)
