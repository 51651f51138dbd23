#include "archive/condition.h"

#include <fmt/core.h>

#include <algorithm>

#include "archive/patterns.h"

namespace riffle::archive {
namespace {

// A test of an absent value gives NULL. AND and OR treat that as false, and so does IS NOT TRUE.
class ConditionWriter {
 public:
  explicit ConditionWriter(const Tables& tables) : tables_(tables) {}

  Statement write(const Filter& filter) && {
    add(filter);
    return std::move(out_);
  }

 private:
  void add(const Filter& filter) {
    out_.add("(");
    std::visit(Overloaded{[this](const AllOf& all) { add_joined(all.operands, " AND ", "TRUE"); },
                          [this](const AnyOf& any) { add_joined(any.operands, " OR ", "FALSE"); },
                          [this](const Not& complement) {
                            add(complement.operands.front());
                            out_.add(" IS NOT TRUE");
                          },
                          [this](const auto& test) { add_on_column(test); }},
               filter.node);
    out_.add(")");
  }

  void add_joined(const std::vector<Filter>& operands, std::string_view joint,
                  std::string_view if_none) {
    if (operands.empty()) {
      out_.add(if_none);
    }
    for (const Filter& operand : operands) {
      if (&operand != operands.data()) {
        out_.add(joint);
      }
      add(operand);
    }
  }

  void add_on_column(const auto& test) {
    if (!tables_.schema().field(test.column).is_list) {
      return add_test(test, fmt::format("r.c{}", test.column));
    }
    out_.add(fmt::format(
        "EXISTS (SELECT 1 FROM {} e WHERE e.id = r.c0 AND e.born = r.born AND e.field = {} AND ",
        tables_.lists(), test.column));
    add_test(test, "e.value");
    out_.add(")");
  }

  void add_test(const OneOf& test, const std::string& value) {
    const auto is_short = [](const std::string& wanted) { return wanted.size() < kHeadBytes; };
    const bool heads_tell =
        tables_.has_head(test.column) && std::ranges::all_of(test.values, is_short);
    out_.add(heads_tell ? fmt::format("r.h{}", test.column) : value);
    out_.add(" IN ").bind_list(test.values);
  }

  void add_test(const InRange& test, const std::string& value) {
    out_.add(value);
    test.low.empty() ? out_.add(" IS NOT NULL") : out_.add(" >= ").bind_bytes(test.low);
    if (test.high != kAboveAllValues) {
      out_.add(" AND " + value + " < ").bind_bytes(test.high);
    }
  }

  void add_test(const Like& test, const std::string& value) {
    out_.add(value + " LIKE ").bind_bytes(like_pattern(test.glob)).add(" ESCAPE '!'");
    if (!has_class(test.glob)) {
      return;
    }
    out_.add(tables_.dialect() == sql::Dialect::postgres
                 ? fmt::format(" AND encode({}, 'hex') ~ ", value)
                 : fmt::format(" AND LOWER(HEX({})) REGEXP ", value));
    out_.bind(sql::Text{hexadecimal_regex(test.glob, tables_.dialect())});
  }

  const Tables& tables_;
  Statement out_;
};

}  // namespace

Statement condition(const Filter& filter, const Tables& tables) {
  return ConditionWriter(tables).write(filter);
}

}  // namespace riffle::archive
