// remote_asker URL PREFIX FILTER THREADS
//
// Another process for the tests: each thread asks the collection "items" one query, and prints the
// answer's source and total.

#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "riffle/riffle.h"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv, argv + argc);
  const riffle::Client client(words.at(1), {.prefix = words.at(2), .page_cache_bytes = 0});
  std::vector<std::string> lines(std::stoul(words.at(4)));
  {
    std::vector<std::jthread> threads;
    threads.reserve(lines.size());
    for (std::string& line : lines) {
      threads.emplace_back([&] {
        const riffle::Page page =
            client.collection("items").query({.filter = words.at(3), .explain = true});
        line = page.explain->source + ' ' + std::to_string(page.total);
      });
    }
  }
  for (const std::string& line : lines) {
    std::cout << line << '\n';
  }
}
