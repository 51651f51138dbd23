#include "demo_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

namespace riffle::cli {
namespace {

constexpr std::array kChineseFamilyNames = {"王", "李", "张", "刘", "陈", "杨", "黄",  "赵",
                                            "周", "吴", "徐", "孙", "林", "何", "欧阳"};
constexpr std::array kChineseGivenNames = {"伟", "芳", "强", "敏", "静", "磊", "洋", "婷", "山",
                                           "明", "雪", "晨", "宇", "欣", "海", "文", "思", "远"};
constexpr std::array kGivenNames = {"Ann",  "Omar",  "Zoë",   "Ivan", "Priya", "José",
                                    "Mika", "Hanna", "Kwame", "Lena", "Noah",  "Joanna"};
constexpr std::array kFamilyNames = {"Silva", "Müller", "Khan",   "Okafor", "Tanaka",
                                     "Novak", "García", "Larsen", "Rossi",  "Dubois"};
constexpr std::array kCities = {"上海", "北京",   "深圳",  "杭州",      "成都",  "London",
                                "西安", "Berlin", "Lagos", "São Paulo", "Osaka", "Toronto"};
constexpr std::array kJobs = {"Engineer", "产品经理", "Teacher", "设计师",    "Data analyst",
                              "Nurse",    "销售",     "Chef",    "Librarian", "工程师"};
constexpr std::array kTags = {R"(["new"])", "[]", R"(["vip"])", R"(["new","mobile"])",
                              R"(["vip","mobile"])"};

}  // namespace

std::string demo_record(uint64_t id) {
  std::minstd_rand random(static_cast<uint32_t>((id * id * 0x9E3779B97F4A7C15) >> 32));
  const auto below = [&](size_t bound) { return random() % bound; };
  // Earlier choices are commoner, as in real data.
  const auto pick = [&](const auto& choices) {
    return choices[std::min(below(choices.size()), below(choices.size()))];
  };

  std::string name;
  if (below(2) == 0) {
    name = pick(kChineseFamilyNames);
    for (size_t count = 1 + below(2); count > 0; --count) {
      name += pick(kChineseGivenNames);
    }
  } else {
    name.append(pick(kGivenNames)).append(" ").append(pick(kFamilyNames));
  }
  return fmt::format(
      R"({{"id":{},"name":"{}","city":"{}","job":"{}","age":{},"score":{}.{:02},"tags":{},)"
      R"("joined":"{}-{:02}-{:02}"}})",
      id, name, pick(kCities), pick(kJobs), 18 + below(50), below(100), below(100), pick(kTags),
      2020 + below(6), 1 + below(12), 1 + below(28));
}

}  // namespace riffle::cli
