#include "commands/import_modes.h"

#include <fmt/core.h>

#include <array>

#include "display_text.h"
#include "io/comparison.h"
#include "io/replace.h"
#include "model/json.h"
#include "terminal.h"

namespace riffle::cli {

ExitStatus run_replace(io::RecordSource& source, const Collection& collection,
                       const io::Reporter& reporter) {
  const io::ReplaceResult result = io::replace_records(source, collection, reporter);
  std::string summary = fmt::format(
      "compared {} with {} of the source's records: wrote {}, deleted {}", collection.name(),
      with_commas(result.source_records), with_commas(result.written), with_commas(result.deleted));
  if (result.stale > 0) {
    summary += fmt::format(", skipped {} as stale", with_commas(result.stale));
  }
  if (result.overtaken > 0) {
    summary += fmt::format(", left {} that changed meanwhile", with_commas(result.overtaken));
  }
  if (result.refused > 0) {
    summary += ", refused " + with_commas(result.refused);
  }
  tell(summary);
  if (result.spared > 0) {
    tell(fmt::format("kept {} that the source seems to lack, because {}",
                     with_commas(result.spared),
                     result.refused > 0 ? "not all of it could be read" : "it is empty"));
  }
  return result.refused > 0 || result.spared > 0 ? ExitStatus::wrong_input : ExitStatus::success;
}

ExitStatus run_check(io::RecordSource& source, const Collection& collection,
                     const io::Reporter& reporter) {
  constexpr std::array<std::string_view, 3> kKinds = {"missing", "changed", "extra"};
  std::array<uint64_t, 3> counts{};
  const auto list = [&](const io::Difference& difference) {
    const auto kind = static_cast<size_t>(difference.kind);
    ++counts[kind];
    print_line(fmt::format("{} {}", kKinds[kind],
                           difference.id ? to_json_string(*difference.id) : difference.json));
  };
  io::Comparison comparison(collection, source, reporter);
  comparison.visit_missing_and_changed(list);
  if (comparison.refused() > 0) {
    tell(fmt::format("refused {}, and so cannot tell which records are extra",
                     with_commas(comparison.refused())));
    return ExitStatus::wrong_input;
  }
  comparison.visit_extra(list);
  tell(fmt::format("compared {} with {} of the source's records: {} missing, {} changed, {} extra",
                   collection.name(), with_commas(comparison.source_records()),
                   with_commas(counts[0]), with_commas(counts[1]), with_commas(counts[2])));
  return counts == decltype(counts){} ? ExitStatus::success : ExitStatus::failure;
}

}  // namespace riffle::cli
