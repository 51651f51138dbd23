#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <hwy/targets.h>

#include "local/bitmap.h"
#include "local/dictionary.h"
#include "local/packed_array.h"
#include "local/sample.h"

namespace riffle::local {
namespace {

// Runs each test once for every instruction set that this processor has.
class Kernels : public testing::TestWithParam<int64_t> {
 public:
  static std::vector<int64_t> targets() {
    std::vector<int64_t> targets;
    for (int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
      targets.push_back(left & -left);
    }
    return targets;
  }

 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Bitmap random_bitmap(size_t rows) {
    Bitmap bitmap = Bitmap::none(rows);
    const size_t one_in = sample_.pick<size_t>({1, 2, 30, 900});
    for (size_t row = 0; row < rows; ++row) {
      if (sample_.below(one_in) == 0) {
        bitmap.insert(row);
      }
    }
    return bitmap;
  }

  template <typename Holds>
  static void expect_rows(const Bitmap& bitmap, size_t rows, Holds holds) {
    std::vector<RowNumber> expected;
    for (RowNumber row = 0; row < rows; ++row) {
      if (holds(row)) {
        expected.push_back(row);
      }
    }
    ASSERT_EQ(bitmap.count(), expected.size());
    EXPECT_EQ(bitmap.list(expected.size()), expected);
  }

  test::Sample sample_{2};
};

TEST_P(Kernels, CombineCountAndListBitsAsALoopDoes) {
  for (const size_t rows : {0, 1, 63, 64, 511, 512, 513, 4096, 4100, 9999}) {
    const Bitmap left = random_bitmap(rows);
    const Bitmap right = random_bitmap(rows);
    Bitmap result = left;
    result.intersect(right);
    expect_rows(result, rows,
                [&](size_t row) { return left.contains(row) && right.contains(row); });
    EXPECT_EQ(count_common_bits(left.bits(), right.bits()), result.count());

    result = left;
    result.unite(right);
    result.invert();
    expect_rows(result, rows,
                [&](size_t row) { return !left.contains(row) && !right.contains(row); });

    expect_rows(Bitmap::difference(rows, left.bits(), right.bits()), rows,
                [&](size_t row) { return left.contains(row) != right.contains(row); });
  }
}

TEST_P(Kernels, ScanningADictionaryFindsWhatAGlobMatches) {
  std::set<std::string> distinct;
  for (size_t count = 0; count < 500; ++count) {
    distinct.insert(sample_.text(count % 200 == 7 ? 3000 : sample_.below(12)));
  }
  const std::string stem(100, 'x');  // More than a scan compares.
  distinct.insert({stem + "a", stem + "b"});
  const std::vector<std::string_view> values(distinct.begin(), distinct.end());
  const Dictionary dictionary(values);
  const CodeRanges long_match = dictionary.matching(Glob::containing(stem + "b"), dictionary.all());
  ASSERT_EQ(long_match.size(), 1);
  EXPECT_EQ(dictionary[long_match[0].begin], stem + "b");

  for (size_t round = 0; round < 120; ++round) {
    const Glob glob = round % 10 == 0 ? Glob::ending_with(sample_.pick(values))
                                      : Glob::parse(sample_.glob(), false);
    const auto begin = static_cast<Code>(round % 2 * sample_.below(values.size()));
    const auto end =
        static_cast<Code>(values.size() - round % 2 * sample_.below(values.size() - begin + 1));
    std::vector<Code> expected;
    for (Code code = begin; code < end; ++code) {
      if (glob.matches(values[code])) {
        expected.push_back(code);
      }
    }
    std::vector<Code> found;
    for (CodeRange range : dictionary.matching(glob, {begin, end})) {
      for (; range.begin < range.end; ++range.begin) {
        found.push_back(range.begin);
      }
    }
    ASSERT_EQ(found, expected) << glob.to_string();
  }
}

INSTANTIATE_TEST_SUITE_P(, Kernels, testing::ValuesIn(Kernels::targets()),
                         [](const auto& info) { return std::to_string(info.index); });

TEST(PackedArray, HoldsNumbersOfEveryWidth) {
  test::Sample sample(3);
  for (size_t width = 0; width <= 56; ++width) {
    Array<uint64_t> numbers(67);
    std::ranges::generate(numbers, [&] { return sample.below(uint64_t{1} << width); });
    const PackedArray packed(numbers);
    Array<uint64_t> read;
    packed.for_each(0, packed.size(), [&](uint64_t number) { read.push_back(number); });
    EXPECT_EQ(read, numbers);
    EXPECT_EQ(packed[66], numbers[66]);
  }
}

TEST(PackedArray, NumbersThatRiseEvenlyTakeNoRoom) {
  Array<uint32_t> numbers(1000);
  std::ranges::generate(numbers, [next = 0U]() mutable { return next += 7; });
  const PackedArray packed(numbers);
  EXPECT_EQ(packed[999], 7000);
  EXPECT_EQ(packed.memory_bytes(), sizeof(uint64_t));
}

}  // namespace
}  // namespace riffle::local
