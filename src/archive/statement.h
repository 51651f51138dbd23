#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "sql/connection.h"

namespace riffle::archive {

// SQL text and the parameters of its placeholders, built together. Values only ever go in by bind.
struct Statement {
  Statement() = default;
  explicit Statement(std::string start) : text(std::move(start)) {}

  Statement& add(std::string_view more) {
    text += more;
    return *this;
  }

  Statement& add(const Statement& more) {
    parameters.insert(parameters.end(), more.parameters.begin(), more.parameters.end());
    return add(more.text);
  }

  Statement& bind(auto parameter) {
    parameters.emplace_back(std::move(parameter));
    return add("?");
  }
  Statement& bind_number(auto number) { return bind(static_cast<int64_t>(number)); }
  Statement& bind_bytes(std::string_view bytes) { return bind(sql::Bytes{std::string(bytes)}); }

  // `(?,?,...)`, for byte strings. There must be at least one.
  Statement& bind_list(const auto& values) {
    add("(");
    for (const std::string_view value : values) {
      bind_bytes(value).add(",");
    }
    text.back() = ')';
    return *this;
  }

  std::unique_ptr<sql::Rows> query(sql::Connection& connection) const {
    return connection.query(text, parameters);
  }
  void execute(sql::Connection& connection) const { connection.execute(text, parameters); }

  std::string text;
  sql::Parameters parameters;
};

}  // namespace riffle::archive
