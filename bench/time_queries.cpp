// Times queries through the library. It reads one query's JSON from each line, and answers with a
// line of the milliseconds and the total. The page cache is off.
//
//   time_queries URL COLLECTION index|scan|result-set

#include <chrono>
#include <exception>
#include <iostream>
#include <string>
#include <string_view>

#include "riffle/riffle.h"

int main(int count, char** arguments) try {
  if (count != 4) {
    return 2;
  }
  const std::string_view source = arguments[3];
  riffle::Options options{.page_cache_bytes = 0};
  if (source == "index") {
    options.engine = riffle::Engine::local;
  } else if (source == "scan") {
    options.max_result_sets = 0;
  }
  const riffle::Collection collection =
      riffle::Client(arguments[1], options).collection(arguments[2]);
  collection.load_index();

  for (std::string line; std::getline(std::cin, line);) {
    const riffle::Query query = riffle::parse_query(line);
    // The first builds the result set, and the second waits for it.
    for (int warming = 0; source == "result-set" && warming < 2; ++warming) {
      collection.query(query);
    }
    const auto began = std::chrono::steady_clock::now();
    const riffle::Page page = collection.query(query);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - began;
    std::cout << time.count() << ' ' << page.total << std::endl;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
