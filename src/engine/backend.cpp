#include "engine/backend.h"

#include <algorithm>
#include <iterator>

#include "archive/lookup.h"
#include "archive/recall.h"
#include "archive/run.h"
#include "engine/both_tiers.h"

namespace riffle::engine {
namespace {

store::Recall recall_from(const std::optional<archive::Archive>& archive) {
  return archive ? std::bind_front(archive::recall, *archive) : store::Recall();
}

}  // namespace

Backend::Backend(store::Store opened, std::shared_ptr<archive::Database> database,
                 const Backend* previous)
    : store(std::make_shared<const store::Store>(std::move(opened))),
      database(std::move(database)),
      archive(archive::Archive::of(*store, *this->database)),
      writes(*store, recall_from(archive)) {
  if (previous != nullptr && previous->store->definition().epoch == store->definition().epoch &&
      previous->store->generation() == store->generation() &&
      previous->schema().json() == schema().json()) {
    remote = previous->remote;
    local = previous->local;
    return;
  }
  remote = std::make_shared<remote::Engine>(store);
  if (store->options().engine == Engine::local) {
    local = std::make_shared<local::Engine>(store);
  }
}

Answer Backend::answer(const Plan& plan, redis::Call& call, bool& is_local) const {
  const auto hot = [&](const Plan& asked) {
    std::optional<Answer> answer = local ? local->answer(asked, call) : std::nullopt;
    is_local = answer.has_value();
    return is_local ? std::move(*answer) : remote->answer(asked, call);
  };
  return archive ? answer_over_both_tiers(plan, std::ref(hot), *archive, call) : hot(plan);
}

std::vector<std::string> Backend::all_keys(const Plan& plan, redis::Call& call) const {
  remote::Engine::AllKeys all = remote->all_keys(plan, call);
  if (archive) {
    std::vector<std::string> cold = archive::Run(*archive, all.tiers, plan, call).all_keys();
    std::ranges::sort(cold);
    const auto middle = all.keys.insert(all.keys.end(), std::make_move_iterator(cold.begin()),
                                        std::make_move_iterator(cold.end()));
    std::ranges::inplace_merge(all.keys, middle);
  }
  return std::move(all.keys);
}

std::vector<std::optional<std::string>> Backend::fetch(std::span<const std::string> ids,
                                                       const Filter& wanted,
                                                       redis::Call& call) const {
  return archive ? archive::fetch(*archive, ids, wanted, call) : store->fetch(ids, call);
}

}  // namespace riffle::engine
