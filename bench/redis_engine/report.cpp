#include "report.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>

#include <fmt/core.h>

namespace riffle::bench {
namespace {

std::string as_time(double milliseconds) {
  return fmt::format("{:.{}f} ms", milliseconds, milliseconds < 10 ? 3 : 0);
}

}  // namespace

double median(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  return numbers.at(numbers.size() / 2);
}

double milliseconds_for(const std::function<void()>& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began)
      .count();
}

std::vector<double> race(size_t turns, const std::vector<Task>& tasks) {
  std::vector<std::vector<double>> times(tasks.size());
  for (size_t turn = 0; turn < turns; ++turn) {
    for (size_t index = 0; index < tasks.size(); ++index) {
      times[index].push_back(milliseconds_for([&] { tasks[index](turn); }));
    }
  }
  std::vector<double> medians(tasks.size());
  std::ranges::transform(times, medians.begin(), median);
  return medians;
}

Report::Report() {
  fmt::print("| Measure | Riffle | Peer | Ratio | Target | Met |\n|---|--:|---|--:|---|---|\n");
}

void Report::at_most(std::string_view measure, double ours, std::string_view peer, double theirs,
                     double times) {
  row(measure, as_time(ours), fmt::format("{}: {}", peer, as_time(theirs)),
      fmt::format("{:.2f}x", ours / theirs), fmt::format("at most {}x", times),
      ours <= theirs * times);
}

void Report::faster(std::string_view measure, double ours, std::string_view peer, double theirs,
                    double times) {
  row(measure, as_time(ours), fmt::format("{}: {}", peer, as_time(theirs)),
      fmt::format("{:.1f}x faster", theirs / ours), fmt::format("{}x faster", times),
      ours * times <= theirs);
}

void Report::under(std::string_view measure, double ours, double milliseconds) {
  row(measure, as_time(ours), "", "", fmt::format("under {} ms", milliseconds),
      ours < milliseconds);
}

void Report::row(std::string_view measure, std::string_view ours, std::string_view peer,
                 std::string_view ratio, std::string_view target, bool is_met) {
  fmt::print("| {} | {} | {} | {} | {} | {} |\n", measure, ours, peer, ratio, target,
             is_met ? "yes" : "no");
  std::fflush(stdout);
  all_met_ = all_met_ && is_met;
}

}  // namespace riffle::bench
