#include "remote/result_sets.h"

#include <algorithm>
#include <utility>

#include "store/eviction.h"

namespace riffle::remote {
namespace {

using std::chrono::milliseconds;
using store::Positions;

// A set that others keep replacing, or that expires as it is built, is given up on.
constexpr unsigned kMaxSetbacks = 8;

// Up to this much of a shard's log is cheaper to apply twice than to take a lock for.
constexpr uint64_t kUnlockedLagBytes = uint64_t{16} << 10;

// What Redis spends on a member of a sorted set, besides its bytes.
constexpr uint64_t kBytesPerMember = 100;

constexpr milliseconds kFirstPoll(1);
constexpr milliseconds kLastPoll(50);

// Hits in quicker succession share one renewal of the TTL.
constexpr milliseconds kRenewalInterval(100);

// Whether each shard is at its head, or else has got at least as far as `least`.
bool has_reached(const Positions& positions, const Positions& least, const Positions& heads) {
  for (size_t shard = 0; shard < positions.size(); ++shard) {
    const store::Position& at = positions[shard];
    const bool is_between = least[shard].offset < at.offset && at.offset < heads[shard].offset;
    if (at != heads[shard] && at != least[shard] && !is_between) {
      return false;
    }
  }
  return true;
}

bool lags_little(const Positions& positions, const Positions& heads) {
  return std::ranges::equal(positions, heads, [](store::Position at, store::Position head) {
    return head.offset <= at.offset + kUnlockedLagBytes;
  });
}

}  // namespace

template <typename Use>
auto ResultSets::with_acquaintance(const ResultSet& set, const Use& use) {
  const std::lock_guard lock(mutex_);
  if (acquaintances_.size() / 2 > store_.options().max_result_sets) {
    acquaintances_.clear();
  }
  return use(acquaintances_[set.name()]);
}

// One query's dealings with its result set. Each pass reads the set, and then answers from it,
// catches it up, builds it, or waits for whoever holds the lock.
class ResultSets::Request {
 public:
  Request(ResultSets& sets, const Plan& plan, redis::Call& call)
      : sets_(sets),
        store_(sets.store_),
        plan_(plan),
        call_(call),
        set_(store_, ResultSet::name_for(plan, store_)),
        reader_(plan, set_.slice(), store_),
        may_be_stale_(plan.max_staleness.count() > 0 && plan.window.kind != Window::Kind::around) {}

  std::optional<Snapshot> answer(Building building) {
    const redis::Clock::time_point out_of_patience =
        call_.began + (call_.deadline - call_.began) / 2;
    while (setbacks_ < kMaxSetbacks && !reader_.is_exhausted()) {
      const std::optional<Positions> positions = read();
      if (const auto current_at = positions ? currency_of(*positions) : std::nullopt) {
        if (std::optional<Snapshot> snapshot = serve(*positions, *current_at)) {
          return snapshot;
        }
      } else if (positions && (lease().is_held() || lags_little(*positions, heads_)) &&
                 catch_up(*positions)) {
        ++setbacks_;
      } else if (lease().is_held()) {
        return build(building);
      } else if (!lease().try_acquire(call_)) {
        if (redis::Clock::now() >= out_of_patience) {
          break;
        }
        sets_.background_.sleep_for(std::exchange(poll_, std::min(2 * poll_, kLastPoll)));
      }
    }
    return std::nullopt;
  }

 private:
  // The positions that the set reflects, if it is whole.
  std::optional<Positions> read() {
    const bool is_first = first_heads_.empty();
    const ShardReplies& replies = reader_.read(call_, is_first ? errands() : redis::Pipeline());
    heads_ = replies.heads;
    if (is_first) {
      first_heads_ = heads_;
      const redis::Reply& touched = replies.all[0];
      is_in_ledger_ = touched.kind() != redis::Reply::Kind::integer || touched.integer() == 1;
    }
    Positions positions;
    positions.reserve(store_.shards());
    for (size_t shard = 0; shard < store_.shards(); ++shard) {
      const auto position = ResultSet::position_in(reader_.first_member(shard));
      if (!position) {
        return std::nullopt;
      }
      positions.push_back(*position);
    }
    return positions;
  }

  redis::Pipeline errands() {
    const auto interval = std::min(kRenewalInterval, store_.options().result_set_ttl / 16);
    const bool is_due = sets_.with_acquaintance(set_, [&](Acquaintance& known) {
      const bool is_old = known.renewed_at + interval <= call_.began;
      known.renewed_at = is_old ? call_.began : known.renewed_at;
      return is_old;
    });
    redis::Pipeline pipeline;
    sets_.ledger_.add_touch(pipeline, set_);
    if (is_due) {
      sets_.ledger_.add_renewal(pipeline, set_);
    }
    return pipeline;
  }

  // When the set was current, if that is recent enough.
  std::optional<redis::Clock::time_point> currency_of(const Positions& positions) {
    if (has_reached(positions, first_heads_, heads_)) {
      remember_as_current(positions);
      return call_.began;
    }
    if (!may_be_stale_) {
      return std::nullopt;
    }
    return sets_.with_acquaintance(set_, [&](const Acquaintance& known) {
      const bool is_recent = !known.positions.empty() &&
                             call_.began - known.current_at <= plan_.max_staleness &&
                             has_reached(positions, known.positions, heads_);
      return is_recent ? std::optional(known.current_at) : std::nullopt;
    });
  }

  void remember_as_current(const Positions& positions) {
    sets_.with_acquaintance(set_, [&](Acquaintance& known) {
      known.current_at = call_.began;
      known.positions = positions;
    });
  }

  std::optional<Snapshot> serve(const Positions& positions, redis::Clock::time_point current_at) {
    lease_.reset();
    std::optional<Answer> answer = reader_.answer(positions, call_);
    if (!answer) {
      may_be_stale_ = false;
      return std::nullopt;
    }
    if (!is_in_ledger_) {
      sets_.ledger_.admit(set_, answer->total, call_);
    }
    answer->source = kFromResultSet;
    answer->steps = "merge the shards' result sets, and fetch the page";
    return Snapshot{std::move(*answer), positions, current_at};
  }

  bool catch_up(const Positions& positions) {
    try {
      if (set_.catch_up(plan_, positions, heads_, lease(), call_)) {
        is_in_ledger_ = false;
      }
      return true;
    } catch (const store::LogGap&) {
      return false;
    }
  }

  Snapshot build(Building building) {
    Scanner::Result scanned = sets_.scanner_.scan(plan_, call_, [&] { lease().renew(call_); });
    if (!is_affordable(scanned.matches)) {
      return std::move(scanned.snapshot);
    }
    remember_as_current(scanned.snapshot.positions);
    const bool is_large =
        scanned.matches.entries.size() > ResultSet::kMembersPerStep * store_.shards() / 2;
    const auto keep =
        [&sets = sets_, set = set_, lease = std::move(lease_),
         found = std::make_shared<Matches>(std::move(scanned.matches))](redis::Call& call) {
          sets.ledger_.admit(set, found->entries.size(), call);
          set.build(*found, *lease, call);
        };
    const auto keep_in_background = [keep, timeout = store_.options().timeout] {
      redis::Call call(timeout);
      keep(call);
    };
    if (building == Building::before_answering || !is_large ||
        !sets_.background_.start("build " + set_.name(), keep_in_background)) {
      try {
        keep(call_);
      } catch (const CacheRefused&) {
        // The answer stands without it.
      }
    }
    return std::move(scanned.snapshot);
  }

  bool is_affordable(const Matches& found) const {
    uint64_t bytes = 0;
    for (const Match& match : found.entries) {
      bytes += kBytesPerMember + match.key.size();
    }
    return found.entries.size() <= store_.options().max_result_set_members &&
           store::has_room_for_cache(store_.redis(), bytes, call_);
  }

  Lease& lease() {
    if (!lease_) {
      lease_ = std::make_shared<Lease>(store_.redis(), set_.lock_key());
    }
    return *lease_;
  }

  ResultSets& sets_;
  const store::Store& store_;
  const Plan& plan_;
  redis::Call& call_;
  const ResultSet set_;
  SliceReader reader_;
  std::shared_ptr<Lease> lease_;
  Positions first_heads_;  // These have every write that was acknowledged before the query began.
  Positions heads_;
  bool may_be_stale_;
  bool is_in_ledger_ = true;  // With its present size.
  unsigned setbacks_ = 0;
  milliseconds poll_ = kFirstPoll;
};

std::optional<Snapshot> ResultSets::answer(const Plan& plan, Building building, redis::Call& call) {
  const Options& options = store_.options();
  if (options.max_result_sets == 0 || options.max_result_set_members == 0 ||
      options.result_set_ttl.count() <= 0) {
    return std::nullopt;
  }
  return Request(*this, plan, call).answer(building);
}

}  // namespace riffle::remote
