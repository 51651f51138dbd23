// filter    = all {OR all}
// all       = operand {AND operand}
// operand   = NOT operand | "(" filter ")" | field condition
// condition = comparison value | IS [NOT] NULL | [NOT] IN list | [NOT] BETWEEN value AND value
//           | [NOT] (CONTAINS | STARTS WITH | ENDS WITH | GLOB) value

#include "query/filter_parser.h"

#include <fmt/core.h>

#include <utility>

#include "model/limits.h"
#include "model/text.h"
#include "query/filter_lexer.h"

namespace riffle {
namespace {

size_t bytes_in(const Param& param) {
  size_t bytes = param.text().size();
  for (const Param& item : param.items()) {
    bytes += 1 + bytes_in(item);
  }
  return bytes;
}

bool is_blank(const Param& param) {
  return param.text().empty() && param.items().empty();
}

// The least bytes that are greater than `value`.
std::string successor(std::string value) {
  return value += '\0';
}

class FilterParser {
 public:
  FilterParser(std::string_view text, const Params& params, const Schema& schema,
               OptionalParams optional_params)
      : lexer_(text),
        token_(lexer_.next()),
        params_(params),
        schema_(schema),
        optional_params_(optional_params) {}

  Filter parse() {
    if (token_.kind == Token::Kind::end) {
      return {};
    }
    std::optional<Filter> filter = parse_any();
    if (token_.kind != Token::Kind::end) {
      refuse_token("AND, OR or the end of the filter");
    }
    return std::move(filter).value_or(Filter{});
  }

 private:
  // Each parse_ function returns nothing for what optional params have left out.

  std::optional<Filter> parse_any() { return parse_joined<AnyOf>("OR", &FilterParser::parse_all); }
  std::optional<Filter> parse_all() {
    return parse_joined<AllOf>("AND", &FilterParser::parse_operand);
  }

  template <typename Connective>
  std::optional<Filter> parse_joined(std::string_view keyword,
                                     std::optional<Filter> (FilterParser::*parse_one)()) {
    Connective joined;
    do {
      if (auto operand = (this->*parse_one)()) {
        joined.operands.push_back(std::move(*operand));
      }
    } while (accept(keyword));
    if (joined.operands.empty()) {
      return std::nullopt;
    }
    if (joined.operands.size() == 1) {
      return std::move(joined.operands.front());
    }
    return Filter{std::move(joined)};
  }

  std::optional<Filter> parse_operand() {
    if (!is_at("NOT") && !is_at("(")) {
      return parse_field_condition();
    }
    require_at_most(++depth_, limits::kDepth, "levels");
    std::optional<Filter> operand;
    if (accept("NOT")) {
      operand = parse_operand();
      if (operand) {
        operand = negated(std::move(*operand));
      }
    } else {
      expect("(");
      operand = parse_any();
      expect(")");
    }
    --depth_;
    return operand;
  }

  std::optional<Filter> parse_field_condition() {
    require_at_most(++conditions_, limits::kConditions, "conditions");
    column_ = read_field();
    is_left_out_ = false;
    Filter condition = accept("NOT") ? negated(read_keyword_condition()) : read_condition();
    if (is_left_out_) {
      return std::nullopt;
    }
    return condition;
  }

  Column read_field() {
    if (token_.kind != Token::Kind::word && token_.kind != Token::Kind::backticked) {
      refuse_token("a field");
    }
    if (const std::optional<Column> column = schema_.find(token_.text)) {
      advance();
      return *column;
    }
    for (const Field& field : schema_.fields()) {
      if (field.name.size() > token_.text.size() &&
          lexer_.from(token_.offset).starts_with(field.name)) {
        lexer_.refuse(token_.offset,
                      fmt::format("unknown field {}; did you mean `{}`, in backticks?",
                                  excerpt(token_.text), field.name));
      }
    }
    lexer_.refuse(token_.offset, schema_.unknown_field(token_.text));
  }

  Filter read_condition() {
    const std::string top(kAboveAllValues);
    if (accept("=")) {
      return {OneOf{column_, {read_value()}}};
    }
    if (accept("!=") || accept("<>")) {
      return negated({OneOf{column_, {read_value()}}});
    }
    if (accept("<")) {
      return {InRange{column_, "", read_value()}};
    }
    if (accept("<=")) {
      return {InRange{column_, "", successor(read_value())}};
    }
    if (accept(">")) {
      return {InRange{column_, successor(read_value()), top}};
    }
    if (accept(">=")) {
      return {InRange{column_, read_value(), top}};
    }
    if (!accept("IS")) {
      return read_keyword_condition();
    }
    const bool is_present = accept("NOT");
    expect("NULL");
    const Filter present{InRange{column_, "", top}};
    return is_present ? present : negated(present);
  }

  Filter read_keyword_condition() {
    if (accept("IN")) {
      return {OneOf{column_, read_list()}};
    }
    if (accept("BETWEEN")) {
      std::string low = read_value();
      expect("AND");
      return {InRange{column_, std::move(low), successor(read_value())}};
    }
    if (accept_string_operator("CONTAINS")) {
      return {Like{column_, Glob::containing(read_value())}};
    }
    if (accept_string_operator("STARTS")) {
      expect("WITH");
      return {starting_with(column_, read_value())};
    }
    if (accept_string_operator("ENDS")) {
      expect("WITH");
      return {Like{column_, Glob::ending_with(read_value())}};
    }
    if (accept_string_operator("GLOB")) {
      return {Like{column_, read_glob()}};
    }

    constexpr std::string_view kOperators[] = {"CONTAINS", "STARTS WITH", "ENDS WITH",
                                               "GLOB",     "BETWEEN",     "IN"};
    const bool is_sql = is_at("LIKE") || is_at("ILIKE");
    refuse_token("an operator", suggestion(is_sql ? "CONTAINS" : token_.text, kOperators));
  }

  bool accept_string_operator(std::string_view keyword) {
    if (is_at(keyword) && !is_string(field().type)) {
      lexer_.refuse(token_.offset,
                    fmt::format("{} needs a text or keyword field, and {} is of type {}",
                                token_.text, excerpt(field().name), to_string(field().type)));
    }
    return accept(keyword);
  }

  std::vector<std::string> read_list() {
    std::vector<std::string> values;
    if (is_at_param()) {
      // A form sends one value, not a list, when one box is ticked.
      if (const Param* param = look_up_param()) {
        const bool is_list = param->kind() == Param::Kind::list;
        const std::span<const Param> items = is_list ? param->items() : std::span(param, 1);
        require_at_most(items.size(), limits::kInValues, "values in one IN");
        for (const Param& item : items) {
          values.push_back(to_value(item, field().type));
        }
      }
      advance();
      return values;
    }
    expect("(");
    if (accept(")")) {
      return values;
    }
    do {
      require_at_most(values.size() + 1, limits::kInValues, "values in one IN");
      values.push_back(read_value());
    } while (accept(","));
    expect(")");
    return values;
  }

  Glob read_glob() {
    const size_t offset = token_.offset;
    const std::string pattern = read_value(Type::keyword);
    try {
      return Glob::parse(pattern, field().type == Type::text);
    } catch (const Error& error) {
      lexer_.refuse(offset, error.what());
    }
  }

  std::string read_value() { return read_value(field().type); }

  std::string read_value(Type type) {
    std::string value;
    if (is_at_param()) {
      if (const Param* param = look_up_param()) {
        value = to_value(*param, type);
      }
    } else if (token_.kind == Token::Kind::string) {
      value = to_value(token_.text, type);
    } else if (token_.kind == Token::Kind::number) {
      value = to_value(Param::number(token_.text), type);
    } else if (is_at("true") || is_at("false")) {
      value = to_value(is_at("true"), type);
    } else if (is_at("NULL")) {
      refuse_token("a value", "; did you mean IS NULL or IS NOT NULL?");
    } else {
      refuse_token("a value", token_.kind == Token::Kind::word ? "; strings go in quotes" : "");
    }
    advance();
    return value;
  }

  std::string to_value(const Param& param, Type type) const {
    const bool is_text = param.kind() == Param::Kind::string;
    if (is_text && !is_utf8(param.text())) {
      lexer_.refuse(token_.offset, "this value is not UTF-8");
    }
    const Scalar scalar{is_text ? JsonKind::string : JsonKind::number, param.text()};
    std::string value;
    if (append_value(value, type, scalar, schema_.time_zone())) {
      return value;
    }

    std::string found = is_text ? excerpt(param.text()) : describe({.text = param.text()});
    if (param.kind() == Param::Kind::null) {
      found = "null";
    }
    if (param.kind() == Param::Kind::list) {
      found = "a list, which only IN takes";
    }
    lexer_.refuse(token_.offset, fmt::format("the field {} takes {}, not {}", excerpt(field().name),
                                             expected_form(type), found));
  }

  // Null if the param leaves its condition out.
  const Param* look_up_param() {
    const auto found = params_.find(token_.text);
    if (token_.kind == Token::Kind::optional_param) {
      if (optional_params_ == OptionalParams::refused) {
        lexer_.refuse(token_.offset,
                      "an optional param is not allowed here: left out, it would "
                      "widen the filter");
      }
      if (found == params_.end() || is_blank(found->second)) {
        is_left_out_ = true;
        return nullptr;
      }
    }
    if (found == params_.end() || found->second.kind() == Param::Kind::null) {
      lexer_.refuse(token_.offset,
                    fmt::format("the param {} is missing or null", excerpt(token_.text)));
    }
    param_bytes_ += bytes_in(found->second);
    require_at_most(param_bytes_, limits::kQueryBytes, "bytes of params, counting each use");
    return &found->second;
  }

  const Field& field() const { return schema_.field(column_); }
  void advance() { token_ = lexer_.next(); }

  bool is_at_param() const {
    return token_.kind == Token::Kind::param || token_.kind == Token::Kind::optional_param;
  }

  bool is_at(std::string_view text) const {
    return (token_.kind == Token::Kind::word || token_.kind == Token::Kind::symbol) &&
           equals_ignoring_ascii_case(token_.text, text);
  }

  bool accept(std::string_view text) {
    if (!is_at(text)) {
      return false;
    }
    advance();
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) {
      refuse_token(text);
    }
  }

  [[noreturn]] void refuse_token(std::string_view expected, std::string_view hint = "") const {
    const bool at_end = token_.kind == Token::Kind::end;
    lexer_.refuse(token_.offset, fmt::format("expected {}, found {}{}", expected,
                                             at_end ? "the end" : excerpt(token_.text), hint));
  }

  void require_at_most(size_t count, size_t limit, std::string_view what) const {
    if (count <= limit) {
      return;
    }
    lexer_.refuse(token_.offset, fmt::format("over the limit of {} {}", limit, what),
                  ErrorCode::limit_exceeded);
  }

  FilterLexer lexer_;
  Token token_;
  const Params& params_;
  const Schema& schema_;
  OptionalParams optional_params_;
  size_t depth_ = 0;
  size_t conditions_ = 0;
  size_t param_bytes_ = 0;

  // Of the condition being read.
  Column column_ = kIdColumn;
  bool is_left_out_ = false;
};

}  // namespace

Filter parse_filter(std::string_view text, const Params& params, const Schema& schema,
                    OptionalParams optional_params) {
  size_t bytes = text.size();
  for (const auto& [name, param] : params) {
    bytes += name.size() + bytes_in(param);
  }
  if (bytes > limits::kFilterBytes) {
    throw Error(
        ErrorCode::limit_exceeded,
        fmt::format("the filter with its params is {} bytes, over the limit of 256 KiB", bytes));
  }
  if (!is_utf8(text)) {
    throw Error(ErrorCode::invalid_filter, "the filter is not UTF-8");
  }
  return FilterParser(text, params, schema, optional_params).parse();
}

}  // namespace riffle
