#include "faults/campaign.h"

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

namespace riffle::faults {
namespace {

std::string setting(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

}  // namespace

uint64_t campaign_seed() {
  return std::stoull(setting("RIFFLE_FAULT_SEED", "1"));
}

void run_campaign(Trial& trial, std::vector<Fault> faults, unsigned percent) {
  std::erase_if(faults, [](const Fault& fault) {
    return fault.name.find(setting("RIFFLE_FAULT_NAME", "")) == std::string::npos;
  });
  if (faults.empty()) {
    GTEST_SKIP() << "no fault here has that name";
  }
  const size_t count =
      std::max(faults.size(), std::stoul(setting("RIFFLE_FAULTS", "0")) * percent / 100);
  std::mt19937_64 random(campaign_seed());
  for (size_t i = 0; i < count; ++i) {
    if (i % faults.size() == 0) {
      std::shuffle(faults.begin(), faults.end(), random);
    }
    const Fault& fault = faults[i % faults.size()];
    std::vector<std::string> findings;
    try {
      findings = trial.run(fault.strike);
    } catch (const std::exception& error) {
      findings = trial.witness().complaints();
      findings.insert(findings.begin(), error.what());
    }
    ASSERT_EQ(findings, std::vector<std::string>())
        << "in fault " << i << " of seed " << campaign_seed() << ": " << fault.name;
  }
  fmt::print("{} faults: {}\n", count, trial.tally());
}

}  // namespace riffle::faults
