#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace riffle::bench {

using Task = std::function<void(size_t turn)>;

double median(std::vector<double> numbers);
double milliseconds_for(const std::function<void()>& work);

// Each task's median time in milliseconds. They take turns, so that noise falls on all alike.
std::vector<double> race(size_t turns, const std::vector<Task>& tasks);

// A Markdown table of measures against their targets, printed as it is filled in.
class Report {
 public:
  Report();

  void at_most(std::string_view measure, double ours, std::string_view peer, double theirs,
               double times);
  void faster(std::string_view measure, double ours, std::string_view peer, double theirs,
              double times);
  void under(std::string_view measure, double ours, double milliseconds);
  void row(std::string_view measure, std::string_view ours, std::string_view peer,
           std::string_view ratio, std::string_view target, bool is_met);

  bool all_met() const { return all_met_; }

 private:
  bool all_met_ = true;
};

}  // namespace riffle::bench
