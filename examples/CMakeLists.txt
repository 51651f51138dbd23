add_executable(leaderboard leaderboard.cpp)
target_link_libraries(leaderboard PRIVATE riffle::riffle)
