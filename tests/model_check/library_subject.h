#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "model_check/subject.h"
#include "riffle/riffle.h"

namespace riffle::test {

// RIFFLE_TEST_SEEDS multiplies the number of seeds, for a longer run.
inline uint64_t seeds(uint64_t usual) {
  const char* factor = std::getenv("RIFFLE_TEST_SEEDS");
  return usual * (factor != nullptr ? std::stoull(factor) : 1);
}

// Writes through one client and reads through another, as two processes would.
class LibrarySubject : public Subject {
 public:
  LibrarySubject(const std::string& url, const Options& options)
      : options_(options),
        writer_(url, {.prefix = options.prefix,
                      .log_bytes = options.log_bytes,
                      .archive_url = options.archive_url}),
        written_(writer_.collection("items")),
        read_(Client(url, options).collection("items")) {}

  ~LibrarySubject() override { writer_.drop("items"); }

  void create(const std::string& schema) override {
    writer_.create("items", schema);
    load_index();
  }

  void alter(const std::string& schema) override {
    written_.alter(schema);
    read_.query({.limit = 0});
    load_index();
  }

  void put_many(const std::vector<std::string>& records) override {
    const WriteResult result = written_.put_many(records);
    if (!result.errors.empty()) {
      throw std::runtime_error(result.errors.front().cause);
    }
  }

  void patch(const std::string& id, const std::string& merge_patch) override {
    written_.patch(id, merge_patch);
  }
  void remove(const std::string& id) override { EXPECT_TRUE(written_.remove(id)); }
  uint64_t remove_matching(const std::string& filter) override {
    return written_.remove_matching(filter);
  }

  std::string query(const std::string& request) override {
    try {
      const Page page = read_.query(parse_query(request));
      ++sources_[page.source];
      return to_json(page);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::unknown_record) {
        throw;
      }
      return "null";
    }
  }

  const Collection& written() const { return written_; }
  const std::map<std::string, int>& sources() const { return sources_; }

 private:
  void load_index() { EXPECT_EQ(read_.load_index(), options_.engine == Engine::local); }

  Options options_;
  Client writer_;
  Collection written_;
  Collection read_;
  std::map<std::string, int> sources_;
};

}  // namespace riffle::test
