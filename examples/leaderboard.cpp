// A leaderboard on the library: leaderboard redis://127.0.0.1:6379

#include <riffle/riffle.h>

#include <iostream>
#include <string>
#include <string_view>

namespace {

void play(const riffle::Client& client) {
  // The view keeps this order in Redis, so a page of it needs no scan.
  const riffle::Collection players = client.create("players", R"({
      "id": "name",
      "fields": {"name": "keyword", "score": "int"},
      "views": [{"sort": "-score,_created"}]})");
  for (const std::string_view name : {"ada", "bo", "cy", "di", "阿强"}) {
    players.put_at(name, R"({"score": 10})");
  }
  players.increment("阿强", R"({"score": 25})");
  players.increment("di", R"({"score": 5})");

  // The page that holds one player. Of equal scores, the earlier player comes first.
  const riffle::Page page = players.query({.sort = "-score,_created", .limit = 2, .around = "bo"});
  std::cout << "bo is number " << page.position.value_or(0) << " of " << page.total << '\n';
  for (const std::string& player : page.items) {
    std::cout << player << '\n';
  }
}

}  // namespace

int main(int count, char** words) {
  if (count != 2) {
    std::cerr << "usage: leaderboard REDIS_URL\n";
    return 2;
  }
  try {
    play(riffle::Client(words[1]));
  } catch (const riffle::Error& error) {
    std::cerr << riffle::to_string(error.code()) << ": " << error.what() << '\n';
    return 1;
  }
  return 0;
}
