#include "library_page.h"

#include <gtest/gtest.h>

#include "support/redis_server.h"

namespace riffle::test {
namespace {

TEST(LibraryPage, ItsCodePrintsWhatItSays) {
  const std::string url = shared_redis().url();
  testing::internal::CaptureStdout();
  run_library_page(url);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), kLibraryPagePrints);
}

}  // namespace
}  // namespace riffle::test
