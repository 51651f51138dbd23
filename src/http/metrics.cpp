#include "http/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/metric_family.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace riffle::http {
namespace {

using prometheus::MetricType;

constexpr std::array kLatencyBounds{0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                    0.025,   0.05,   0.1,     0.25,   0.5,   1.0,    2.5,   10.0};

struct CollectionMetric {
  const char* name;
  const char* help;
  MetricType type;
  uint64_t CollectionStats::*value;
};

constexpr std::array<CollectionMetric, 5> kCollectionMetrics{{
    {"riffle_scans_total", "Scans of a collection's rows in Redis.", MetricType::Counter,
     &CollectionStats::scans},
    {"riffle_result_set_hits_total", "Queries answered from a result set.", MetricType::Counter,
     &CollectionStats::result_set_hits},
    {"riffle_page_cache_hits_total", "Queries answered from the page cache.", MetricType::Counter,
     &CollectionStats::page_cache_hits},
    {"riffle_index_memory_bytes", "Memory that the local index holds.", MetricType::Gauge,
     &CollectionStats::index_bytes},
    {"riffle_log_lag_bytes", "How far the local index was behind the log when it last looked.",
     MetricType::Gauge, &CollectionStats::log_lag_bytes},
}};

prometheus::MetricFamily collect(const CollectionMetric& metric,
                                 std::span<const CollectionStats> collections) {
  prometheus::MetricFamily family{metric.name, metric.help, metric.type, {}};
  for (const CollectionStats& collection : collections) {
    prometheus::ClientMetric& sample = family.metric.emplace_back();
    sample.label = {{"collection", collection.name}};
    double& value = metric.type == MetricType::Gauge ? sample.gauge.value : sample.counter.value;
    value = static_cast<double>(collection.*metric.value);
  }
  return family;
}

}  // namespace

class Metrics::State {
 public:
  // Looking a histogram up by its labels in the registry is slow, so it is done once for each.
  prometheus::Histogram& histogram_for(const Observation& observation) {
    std::string labels(observation.method);
    labels.append(observation.route).append(observation.source);
    const std::lock_guard lock(mutex_);
    auto found = histograms_.find(labels);
    if (found == histograms_.end()) {
      prometheus::Histogram& histogram =
          latencies_.Add({{"method", std::string(observation.method)},
                          {"route", std::string(observation.route)},
                          {"source", std::string(observation.source)}},
                         std::vector(kLatencyBounds.begin(), kLatencyBounds.end()));
      found = histograms_.emplace(labels, &histogram).first;
    }
    return *found->second;
  }

  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter>& errors =
      prometheus::BuildCounter()
          .Name("riffle_http_errors_total")
          .Help("Responses with a status of 400 or more.")
          .Register(registry);

 private:
  prometheus::Family<prometheus::Histogram>& latencies_ =
      prometheus::BuildHistogram()
          .Name("riffle_http_request_duration_seconds")
          .Help("Time from a whole request to its response, by route and by a query's source.")
          .Register(registry);
  std::mutex mutex_;
  std::unordered_map<std::string, prometheus::Histogram*> histograms_;
};

Metrics::Metrics() : state_(std::make_unique<State>()) {}
Metrics::~Metrics() = default;

void Metrics::observe(const Observation& observation) {
  state_->histogram_for(observation).Observe(observation.time.count());
  if (observation.status >= 400) {
    state_->errors
        .Add({{"route", std::string(observation.route)},
              {"status", std::to_string(observation.status)}})
        .Increment();
  }
}

std::string Metrics::render(std::span<const CollectionStats> collections) const {
  std::vector<prometheus::MetricFamily> families = state_->registry.Collect();
  for (const CollectionMetric& metric : kCollectionMetrics) {
    families.push_back(collect(metric, collections));
  }
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace riffle::http
