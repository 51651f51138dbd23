#include "io/replace.h"

#include <utility>
#include <vector>

#include "model/text.h"

namespace riffle::io {
namespace {

Correction correction_of(const Difference& difference) {
  Correction correction{.json = difference.json, .id = difference.id.value_or("")};
  if (difference.kind == Difference::Kind::missing) {
    correction.precondition.exists = false;
  } else {
    correction.precondition.holds = [&difference](std::string_view json) {
      return digest_of(json) == difference.stored;
    };
  }
  return correction;
}

class Corrector {
 public:
  Corrector(const Collection& collection, const Reporter& reporter, ReplaceResult& result)
      : collection_(collection), reporter_(reporter), result_(result) {}

  // Puts and deletes must have a flush between them.
  void add(Difference difference) {
    constexpr size_t kEnoughDifferences = 32768;
    constexpr size_t kEnoughBytes = size_t{16} << 20;
    bytes_ += difference.json.size();
    batch_.push_back(std::move(difference));
    if (batch_.size() >= kEnoughDifferences || bytes_ >= kEnoughBytes) {
      flush();
    }
  }

  void flush() {
    if (batch_.empty()) {
      return;
    }
    std::vector<Correction> corrections;
    corrections.reserve(batch_.size());
    for (const Difference& difference : batch_) {
      corrections.push_back(correction_of(difference));
    }
    count(collection_.correct(corrections));
    reporter_.progress(std::nullopt);
    batch_.clear();
    bytes_ = 0;
  }

 private:
  void count(const WriteResult& outcome) {
    const bool are_deletes = batch_.front().kind == Difference::Kind::extra;
    (are_deletes ? result_.deleted : result_.written) += outcome.written;
    result_.stale += outcome.stale;
    for (const Refusal& refusal : outcome.errors) {
      if (refusal.code == ErrorCode::precondition_failed) {
        ++result_.overtaken;
        continue;
      }
      ++result_.refused;
      const std::optional<std::string>& id = batch_[refusal.index].id;
      reporter_.refusal({.name = id ? "id " + excerpt(*id) : "a new record"}, refusal.cause);
    }
  }

  const Collection& collection_;
  const Reporter& reporter_;
  ReplaceResult& result_;
  std::vector<Difference> batch_;
  size_t bytes_ = 0;
};

}  // namespace

ReplaceResult replace_records(RecordSource& source, const Collection& collection,
                              const Reporter& reporter) {
  Comparison comparison(collection, source, reporter);
  ReplaceResult result{.source_records = comparison.source_records(),
                       .refused = comparison.refused()};
  Corrector corrector(collection, reporter, result);
  const auto correct = [&](Difference difference) { corrector.add(std::move(difference)); };
  comparison.visit_missing_and_changed(correct);
  corrector.flush();
  if (result.refused > 0 || result.source_records == 0) {
    comparison.visit_extra([&](const Difference& /*extra*/) { ++result.spared; });
  } else {
    comparison.visit_extra(correct);
    corrector.flush();
  }
  return result;
}

}  // namespace riffle::io
