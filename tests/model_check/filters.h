#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model_check/samples.h"

namespace riffle::test {

// A filter is drawn together with the test that it stands for.
struct ModelFilter {
  std::string text;
  std::function<bool(const ModelRecord&)> holds;  // Empty if optional params leave it all out.
  std::set<std::string> fields;
  std::vector<ModelFilter> conjuncts{};  // If it is an AND, those of its operands that count.

  bool matches(const ModelRecord& record) const { return !holds || holds(record); }
};

class FilterDrawer {
 public:
  FilterDrawer(Dice& dice, std::vector<ModelField> fields, bool uses_params)
      : dice_(dice), fields_(std::move(fields)), uses_params_(uses_params) {}

  ModelFilter draw(int depth);
  ModelFilter draw_equality(const ModelField& field);
  ModelFilter draw_comparison(const ModelField& field);
  static ModelFilter joined(std::vector<ModelFilter> operands, bool is_and);

  // The JSON of each param that the filters drawn so far use.
  const std::map<std::string, std::string>& params() const { return params_; }

 private:
  ModelFilter draw_condition(const ModelField& field);
  ModelFilter draw_in(const ModelField& field);
  ModelFilter draw_substring(const ModelField& field);
  ModelFilter draw_glob(const ModelField& field);
  std::string spell(const std::string& json);

  Dice& dice_;
  std::vector<ModelField> fields_;
  bool uses_params_;
  std::map<std::string, std::string> params_;
};

}  // namespace riffle::test
