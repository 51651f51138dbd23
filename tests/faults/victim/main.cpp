// A process for the fault suite to kill in the middle of its one call.
//
//   fault_victim URL put FILE | alter SCHEMA | drop

#include <fstream>
#include <string>
#include <vector>

#include "riffle/riffle.h"

int main(int count, char** arguments) try {
  const std::vector<std::string> words(arguments, arguments + count);
  const riffle::Client client(words.at(1));
  if (words.at(2) == "put") {
    std::vector<std::string> records;
    std::ifstream file(words.at(3));
    for (std::string line; std::getline(file, line);) {
      records.push_back(line);
    }
    client.collection("items").put_many(records);
  } else if (words.at(2) == "alter") {
    client.collection("items").alter(words.at(3));
  } else {
    client.drop("items");
  }
  return 0;
} catch (const std::exception&) {
  return 1;
}
