// Loads JSON Lines from standard input into the Redis at the given URL, and prints one query's
// page.

#include <riffle/riffle.h>

#include <iostream>
#include <string>
#include <vector>

int main(int count, char** words) try {
  if (count != 2) {
    return 2;
  }
  const riffle::Client client(words[1]);
  const riffle::Collection people = client.create("people", R"({"fields": {"name": "text"}})");

  std::vector<std::string> records;
  for (std::string line; std::getline(std::cin, line);) {
    records.push_back(line);
  }
  people.put_many(records);

  const riffle::Page page = people.query({.filter = "name CONTAINS $q", .params = {{"q", "ANN"}}});
  std::cout << riffle::to_json(page) << '\n';
  client.drop("people");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
