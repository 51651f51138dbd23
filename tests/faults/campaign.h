#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "faults/trial.h"

namespace riffle::faults {

struct Fault {
  std::string name;
  std::function<void()> strike;
};

// RIFFLE_FAULT_SEED, or 1.
uint64_t campaign_seed();

// Runs the faults in a seeded order, fails the current test at the first that finds anything, and
// prints what was checked. Each runs once, unless RIFFLE_FAULTS gives a number for the whole suite,
// of which these are `percent`. RIFFLE_FAULT_NAME keeps only those whose name contains it.
void run_campaign(Trial& trial, std::vector<Fault> faults, unsigned percent);

}  // namespace riffle::faults
