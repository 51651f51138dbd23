#include "store/verify.h"

#include <fmt/core.h>

#include <set>

#include <boost/unordered/unordered_flat_map.hpp>

#include "model/row.h"
#include "model/row_packer.h"
#include "model/text.h"
#include "query/order_key.h"
#include "store/record_walk.h"
#include "store/row_walk.h"

namespace riffle::store {
namespace {

class ShardCheck {
 public:
  ShardCheck(const Store& store, size_t shard, std::vector<std::string>& problems)
      : store_(store), schema_(store.schema()), shard_(shard), problems_(problems) {
    store.keys().append_derived(keys_, shard, store.definition().current);
    expected_.resize(keys_.size());
    wrong_ids_.resize(keys_.size());
  }

  void run() {
    if (!all_keys_exist()) {
      return;
    }
    position_ = head();
    derive_from_records();
    compare_rows();
    for (size_t view = 0; view < schema_.views().size(); ++view) {
      compare_view(view);
    }
    for (size_t key = 0; key < keys_.size(); ++key) {
      report(key);
    }
  }

 private:
  redis::Replies ask(const redis::Pipeline& pipeline) const {
    redis::Call call(store_.options().timeout);
    return store_.redis().read(pipeline, call);
  }

  bool all_keys_exist() {
    const Keys& names = store_.keys();
    std::vector<std::string> keys = {names.state(shard_), names.head(shard_), names.log(shard_),
                                     names.records(shard_)};
    keys.insert(keys.end(), keys_.begin(), keys_.end());
    redis::Pipeline pipeline;
    for (const std::string& key : keys) {
      pipeline.command("EXISTS", key);
    }
    const redis::Replies replies = ask(pipeline);
    const size_t problems_before = problems_.size();
    for (size_t i = 0; i < keys.size(); ++i) {
      if (replies[i].checked().integer() == 0) {
        problems_.push_back(fmt::format("the key {} is missing", keys[i]));
      }
    }
    return problems_.size() == problems_before;
  }

  Position head() const {
    redis::Pipeline pipeline;
    store_.call_read(pipeline, shard_);
    return ShardRead(ask(pipeline)[0]).head;
  }

  void drain_log() {
    Positions from(store_.shards());
    Positions to(store_.shards());
    from[shard_] = position_;
    to[shard_] = position_ = head();
    redis::Call call(store_.options().timeout);
    store_.read_log(from, to, call, [this](size_t /*shard*/, const Change& change) {
      changed_ids_.emplace(change.id);
    });
  }

  void derive_from_records() {
    RowPacker packer(schema_);
    const auto derive = [&](std::string_view id, const StoredRecord& record) {
      try {
        const Row row(packer.pack(record.json, record.created));
        expected_[0].emplace(fmt::format("{}{}", record.chunk, row.packed()), id);
        for (size_t view = 0; view < schema_.views().size(); ++view) {
          for (std::string& member : view_members(schema_.views()[view], row)) {
            expected_[1 + view].emplace(std::move(member), id);
          }
        }
      } catch (const Error& error) {
        problems_.push_back(fmt::format("the record {} is damaged: {}", show(id), error.what()));
      }
    };
    RecordWalk walk(store_, shard_);
    for (bool more = true; more; drain_log()) {
      redis::Call call(store_.options().timeout);
      more = walk.step(call, derive);
    }
  }

  void compare_rows() {
    const auto compare = [&](int64_t chunk, std::string_view row) {
      if (expected_[0].erase(fmt::format("{}{}", chunk, row)) == 0) {
        wrong_ids_[0].emplace(row.size() > 2 ? Row(row).id() : row);
      }
    };
    RowWalk walk(store_, shard_);
    for (bool more = true; more; drain_log()) {
      redis::Call call(store_.options().timeout);
      more = walk.step(call, compare);
    }
  }

  void compare_view(size_t view) {
    constexpr int kMembersPerRead = 2048;
    Sort order;
    for (const Column column : schema_.views()[view].by) {
      order.push_back({column, false});
    }
    order.insert(order.end(), schema_.views()[view].sort.begin(), schema_.views()[view].sort.end());

    for (std::string last;; drain_log()) {
      redis::Pipeline pipeline;
      pipeline.command("ZRANGE", keys_[1 + view]).arg('(' + last).arg("+").arg("BYLEX");
      pipeline.arg("LIMIT").arg(0).arg(kMembersPerRead);
      const redis::Replies replies = ask(pipeline);
      if (replies[0].checked().array().empty()) {
        return drain_log();
      }
      for (const redis::Reply& member : replies[0].array()) {
        last = member.string();
        if (expected_[1 + view].erase(last) != 0) {
          continue;
        }
        const auto values = split_order_key(order, last);
        wrong_ids_[1 + view].insert(values ? *values->back() : last);
      }
    }
  }

  void report(size_t key) {
    std::set<std::string>& wrong = wrong_ids_[key];
    for (const auto& [member, id] : expected_[key]) {
      wrong.insert(id);
    }
    std::erase_if(wrong, [this](const std::string& id) { return changed_ids_.contains(id); });
    if (wrong.empty()) {
      return;
    }
    problems_.push_back(
        fmt::format("the key {} disagrees with the records on {} of them, such as {}", keys_[key],
                    wrong.size(), show(*wrong.begin())));
  }

  std::string show(std::string_view id) const {
    const bool is_number = schema_.field(kIdColumn).type == Type::integer && !id.empty();
    return is_number ? std::to_string(decode_integer(id)) : excerpt(id);
  }

  const Store& store_;
  const Schema& schema_;
  size_t shard_;
  std::vector<std::string>& problems_;
  Position position_;
  std::set<std::string> changed_ids_;

  // For the rows and then each view: its key, the members not yet found there with their ids, and
  // the ids of the members that should not be there.
  std::vector<std::string> keys_;
  std::vector<boost::unordered_flat_map<std::string, std::string>> expected_;
  std::vector<std::set<std::string>> wrong_ids_;
};

}  // namespace

std::vector<std::string> verify(const Store& store) {
  std::vector<std::string> problems;
  try {
    for (size_t shard = 0; shard < store.shards(); ++shard) {
      ShardCheck(store, shard, problems).run();
    }
    redis::Call call(store.options().timeout);
    store.count(call);
  } catch (const ShardMismatch& mismatch) {
    if (std::ranges::count(problems, mismatch.what()) == 0) {
      problems.emplace_back(mismatch.what());
    }
  } catch (const LogGap&) {
    throw Error(ErrorCode::unavailable,
                "writes outran the check; try again, or keep a longer log with log_bytes");
  }
  return problems;
}

}  // namespace riffle::store
