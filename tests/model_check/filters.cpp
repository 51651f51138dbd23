#include "model_check/filters.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace riffle::test {
namespace {

ModelFilter condition(const ModelField& field, const std::string& rest,
                      std::function<bool(const Meaning&)> meets) {
  const auto holds = [name = field.name, meets = std::move(meets)](const ModelRecord& record) {
    const std::vector<Meaning>& meanings = record.meanings.at(name);
    return std::any_of(meanings.begin(), meanings.end(), meets);
  };
  return {fmt::format("`{}` {}", field.name, rest), holds, {field.name}};
}

ModelFilter complement(const ModelFilter& filter, std::string text) {
  ModelFilter result{std::move(text), nullptr, filter.fields};
  if (filter.holds) {
    result.holds = [holds = filter.holds](const ModelRecord& record) { return !holds(record); };
  }
  return result;
}

// Empty for a star.
using GlobStep = std::function<bool(char32_t)>;

bool glob_matches(std::span<const GlobStep> steps, std::u32string_view text) {
  if (steps.empty()) {
    return text.empty();
  }
  if (!steps.front()) {
    return glob_matches(steps.subspan(1), text) ||
           (!text.empty() && glob_matches(steps, text.substr(1)));
  }
  return !text.empty() && steps.front()(text.front()) &&
         glob_matches(steps.subspan(1), text.substr(1));
}

}  // namespace

ModelFilter FilterDrawer::draw(int depth) {
  if (depth == 0 || dice_.one_in(3)) {
    return draw_condition(dice_.pick(fields_));
  }
  if (dice_.one_in(5)) {
    ModelFilter operand = draw(depth - 1);
    return complement(operand, "not " + operand.text);
  }
  std::vector<ModelFilter> operands;
  for (size_t count = 2 + dice_.below(2); count > 0; --count) {
    operands.push_back(draw(depth - 1));
  }
  return joined(std::move(operands), dice_.one_in(2));
}

ModelFilter FilterDrawer::joined(std::vector<ModelFilter> operands, bool is_and) {
  std::string text;
  for (const ModelFilter& operand : operands) {
    text += (text.empty() ? "(" : is_and ? " AND " : " or ") + operand.text;
  }
  std::erase_if(operands, [](const ModelFilter& operand) { return !operand.holds; });
  ModelFilter filter = operands.size() == 1 ? operands.front() : ModelFilter{};
  filter.text = text + ")";
  if (operands.size() < 2) {
    return filter;
  }

  for (const ModelFilter& operand : operands) {
    filter.fields.insert(operand.fields.begin(), operand.fields.end());
  }
  if (is_and) {
    filter.conjuncts = operands;
  }
  filter.holds = [operands, is_and](const ModelRecord& record) {
    const auto holds = [&](const ModelFilter& operand) { return operand.holds(record); };
    return is_and ? std::all_of(operands.begin(), operands.end(), holds)
                  : std::any_of(operands.begin(), operands.end(), holds);
  };
  return filter;
}

ModelFilter FilterDrawer::draw_condition(const ModelField& field) {
  if (uses_params_ && dice_.one_in(15)) {
    const std::string name = fmt::format("blank{}", params_.size());
    params_[dice_.one_in(2) ? name : name + "_other"] =
        dice_.pick<std::string>({"null", "\"\"", "[]"});
    return {fmt::format("`{}` = ${}?", field.name, name), nullptr, {}};
  }
  switch (dice_.below(field.is_string() ? 9 : 5)) {
    case 0:
      return draw_equality(field);
    case 1:
      return draw_in(field);
    case 2: {
      const ModelFilter present =
          condition(field, "IS NOT NULL", [](const Meaning&) { return true; });
      return dice_.one_in(2) ? present
                             : complement(present, fmt::format("`{}` is null", field.name));
    }
    case 3:
    case 4:
      return draw_comparison(field);
    case 5:
    case 6:
      return draw_substring(field);
    default:
      return draw_glob(field);
  }
}

ModelFilter FilterDrawer::draw_equality(const ModelField& field) {
  const Sample sample = draw_sample(dice_, field.type, 2);
  return condition(field, "= " + spell(sample.json),
                   [sample](const Meaning& value) { return value == sample.meaning; });
}

ModelFilter FilterDrawer::draw_comparison(const ModelField& field) {
  const Sample one = draw_sample(dice_, field.type);
  const Sample other = draw_sample(dice_, field.type);
  const auto relation = dice_.pick<std::string>({"<", "<=", ">", ">=", "!=", "<>", "BETWEEN"});
  std::string rest = relation + " " + spell(one.json);
  if (relation == "BETWEEN") {
    rest += " AND " + spell(other.json);
  }
  const ModelFilter filter = condition(field, rest, [=](const Meaning& value) {
    if (relation == "<") {
      return value < one.meaning;
    }
    if (relation == "<=") {
      return value <= one.meaning;
    }
    if (relation == ">") {
      return value > one.meaning;
    }
    if (relation == ">=") {
      return value >= one.meaning;
    }
    if (relation == "BETWEEN") {
      return one.meaning <= value && value <= other.meaning;
    }
    return value == one.meaning;
  });
  return relation == "!=" || relation == "<>" ? complement(filter, filter.text) : filter;
}

ModelFilter FilterDrawer::draw_in(const ModelField& field) {
  std::set<Meaning> meanings;
  std::string list;
  for (size_t count = dice_.below(5); count > 0; --count) {
    const Sample sample = draw_sample(dice_, field.type, 2);
    meanings.insert(sample.meaning);
    list += (list.empty() ? "" : ", ") + sample.json;
  }
  const bool is_negated = dice_.one_in(3);
  list = uses_params_ && dice_.one_in(2) ? spell("[" + list + "]") : "(" + list + ")";
  const ModelFilter filter =
      condition(field, (is_negated ? "NOT IN " : "IN ") + list,
                [meanings](const Meaning& value) { return meanings.contains(value); });
  return is_negated ? complement(filter, filter.text) : filter;
}

ModelFilter FilterDrawer::draw_substring(const ModelField& field) {
  const Sample sample = draw_sample(dice_, field.type, 3);
  const auto relation =
      dice_.pick<std::string>({"CONTAINS", "CONTAINS", "STARTS WITH", "ends with"});
  return condition(field, relation + " " + spell(sample.json), [=](const Meaning& value) {
    const auto& text = std::get<std::u32string>(value);
    const auto& needle = std::get<std::u32string>(sample.meaning);
    if (relation == "CONTAINS") {
      return text.find(needle) != std::u32string::npos;
    }
    return relation == "STARTS WITH" ? text.starts_with(needle) : text.ends_with(needle);
  });
}

ModelFilter FilterDrawer::draw_glob(const ModelField& field) {
  const auto exactly = [](char32_t wanted) -> GlobStep {
    return [wanted](char32_t point) { return point == wanted; };
  };
  const bool folds = field.type == "text";
  const std::vector<std::pair<std::u32string, GlobStep>> pieces = {
      {U"*", nullptr},
      {U"*", nullptr},
      {U"*", nullptr},
      {U"?", [](char32_t /*point*/) { return true; }},
      {U"a", exactly(U'a')},
      {U"b", exactly(U'b')},
      {U"A", exactly(folds ? U'a' : U'A')},
      {U"阿", exactly(U'阿')},
      {U"\\*", exactly(U'*')},
      {U"＊", exactly(folds ? U'*' : U'＊')},
      {U"\\[", exactly(U'[')},
      {U"\\\\", exactly(U'\\')},
      {U"[a-s]", [](char32_t point) { return point >= U'a' && point <= U's'; }},
      {U"[^a]", [](char32_t point) { return point != U'a'; }},
      {U"[é强?]", [](char32_t point) { return point == U'é' || point == U'强' || point == U'?'; }},
  };
  std::u32string pattern;
  std::vector<GlobStep> steps;
  for (size_t count = dice_.below(6); count > 0; --count) {
    const auto [text, step] = dice_.pick(pieces);
    pattern += text;
    steps.push_back(step);
  }
  return condition(field, "GLOB " + spell(json_string(pattern)), [steps](const Meaning& value) {
    return glob_matches(steps, std::get<std::u32string>(value));
  });
}

std::string FilterDrawer::spell(const std::string& json) {
  if (!json.starts_with('[') && (!uses_params_ || dice_.one_in(2))) {
    return json;
  }
  const std::string name = fmt::format("p{}", params_.size());
  params_[name] = json;
  return "$" + name + (json != "\"\"" && json != "[]" && dice_.one_in(2) ? "?" : "");
}

}  // namespace riffle::test
