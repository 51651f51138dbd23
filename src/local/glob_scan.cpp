#include "local/glob_scan.h"

#include <algorithm>

#include "model/value.h"

namespace riffle::local {
namespace {

constexpr uint8_t kLastAscii = 0x7F;
constexpr uint8_t kFirstLeadByte = 0xC0;

// Bounds the work on each byte, whatever the pattern's length.
constexpr size_t kMaxSteps = 64;

void add_byte(GlobScan& scan, char byte) {
  const auto value = static_cast<uint8_t>(byte);
  scan.steps.push_back({ScanStep::Kind::byte, {{value, value}}});
}

// Only a code point's first byte is tested.
void add_class(GlobScan& scan, const Glob::Class& one_of) {
  if (one_of.negated && one_of.ranges.empty()) {
    scan.steps.push_back({ScanStep::Kind::lead, {}});
    scan.steps.push_back({ScanStep::Kind::continuation, {}});
    return;
  }
  std::vector<ScanStep::ByteRange> ranges;
  for (uint8_t byte = 0; byte <= kLastAscii; ++byte) {
    if (!one_of.contains(byte)) {
      continue;
    }
    if (!ranges.empty() && ranges.back().last + 1 == byte) {
      ranges.back().last = byte;
    } else {
      ranges.push_back({byte, byte});
    }
  }
  const bool names_non_ascii = std::ranges::any_of(
      one_of.ranges, [](const auto& range) { return range.second > kLastAscii; });
  const bool takes_non_ascii = names_non_ascii || one_of.negated;
  if (takes_non_ascii) {
    ranges.push_back({kFirstLeadByte, kMaxValueByte});
  }
  scan.steps.push_back({ScanStep::Kind::byte, std::move(ranges)});
  if (takes_non_ascii) {
    scan.steps.push_back({ScanStep::Kind::continuation, {}});
  }
  scan.is_exact = scan.is_exact && !names_non_ascii;
}

void add_atom(GlobScan& scan, const Glob::Atom& atom) {
  if (atom.literal.empty()) {
    add_class(scan, atom.one_of);
  }
  for (const char byte : std::string_view(atom.literal).substr(0, kMaxSteps + 1)) {
    add_byte(scan, byte);
  }
}

}  // namespace

GlobScan compile_scan(const Glob& glob) {
  GlobScan scan;
  const std::vector<Glob::Part>& parts = glob.parts();
  if (parts.size() == 1 || !parts.front().empty()) {
    scan.steps.push_back({ScanStep::Kind::separator, {}});
  }
  for (const Glob::Part& part : parts) {
    if (&part != &parts.front() && !scan.steps.empty()) {
      scan.steps.push_back({ScanStep::Kind::star, {}});
    }
    for (const Glob::Atom& atom : part) {
      add_atom(scan, atom);
      if (scan.steps.size() > kMaxSteps) {
        scan.steps.push_back({ScanStep::Kind::star, {}});
        scan.is_exact = false;
        return scan;
      }
    }
  }
  return scan;
}

}  // namespace riffle::local
