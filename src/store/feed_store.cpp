#include "store/feed_store.h"

#include <fmt/core.h>

#include <algorithm>

#include "feed_append.lua.h"
#include "feed_read.lua.h"
#include "model/limits.h"
#include "query/binder.h"
#include "query/paging.h"
#include "riffle/feed.h"
#include "store/draft.h"

namespace riffle::store {
namespace {

// The reply to a write that is not safe to send again.
const redis::Reply& certain(const redis::Reply& reply) {
  if (reply.kind() != redis::Reply::Kind::lost) {
    return reply.checked();
  }
  throw Error(ErrorCode::outcome_unknown,
              "the reply from Redis was lost, so the feed may or may not have changed");
}

}  // namespace

FeedStore::FeedStore(std::shared_ptr<Catalog> catalog, std::string_view name)
    : catalog_(std::move(catalog)),
      name_(name),
      key_(fmt::format("{}:feed:{}", catalog_->options().prefix, name)) {
  require_valid_name(name);
}

void FeedStore::append(std::string_view json, std::optional<uint64_t> cap) const {
  static const redis::Script kAppend{std::string(embedded::feed_append_lua)};
  require_record_size(json);
  if (cap && (*cap == 0 || *cap > limits::kFeedEntries)) {
    throw Error(
        ErrorCode::limit_exceeded,
        fmt::format("a feed's cap must be from 1 to the limit of {}", limits::kFeedEntries));
  }
  JsonParser().parse(json, ErrorCode::invalid_record);

  redis::Call call = catalog_->begin_call();
  catalog_->require_safe(call);
  redis::Pipeline pipeline;
  pipeline.script(kAppend, {&key_, 1}).arg(kFormatVersion).arg(minified(json));
  pipeline.arg(cap ? std::to_string(*cap) : "").arg(Feed::kDefaultCap);
  require_known_format(certain(catalog_->redis()->write(pipeline, call)[0]).integer(), name_);
}

Page FeedStore::query(const Query& query) const {
  static const redis::Script kRead{std::string(embedded::feed_read_lua)};
  if (!query.filter.empty() || !query.sort.empty() || query.around || query.fields ||
      !query.facets.empty()) {
    throw Error(ErrorCode::invalid_request,
                "a feed takes only limit, page, offset, after and before");
  }
  const Window window = bind_window(query);
  const Cursors cursors(name_, "feed");
  const bool is_after = window.kind == Window::Kind::after;
  redis::Pipeline pipeline;
  pipeline.script(kRead, {&key_, 1});
  int64_t pivot = 0;
  if (window.kind == Window::Kind::offset) {
    pipeline.arg("offset").arg(window.offset);
  } else {
    pivot = parse_integer(cursors.decode(window.pivot)).value_or(0);
    if (pivot <= 0) {
      Cursors::refuse();
    }
    pipeline.arg(is_after ? "after" : "before").arg(pivot);
  }
  pipeline.arg(window.limit);

  redis::Call call = catalog_->begin_call();
  const redis::Replies replies = catalog_->redis()->read(pipeline, call);
  const redis::Reply& reply = replies[0].checked();
  const int64_t total = reply[0].integer();
  if (total == 0) {
    return make_page(window, 0, {}, {}, cursors);
  }
  require_known_format(reply[1].integer(), name_);

  std::vector<Hit> hits;
  for (const redis::Reply& entry : reply[3].array()) {
    const std::string_view id = entry[0].string();
    hits.push_back({std::string(id.substr(0, id.find('-'))), std::string(entry[1][5].string())});
  }
  if (window.kind == Window::Kind::before) {
    std::reverse(hits.begin(), hits.end());
  }
  const int64_t pivot_rank =
      std::clamp<int64_t>(reply[2].integer() - pivot + (is_after ? 1 : 0), 0, total);
  return make_page(window, total, window.ranks(total, pivot_rank), std::move(hits), cursors);
}

void FeedStore::drop() const {
  redis::Call call = catalog_->begin_call();
  redis::Pipeline pipeline;
  pipeline.command("UNLINK", key_);
  certain(catalog_->redis()->write(pipeline, call)[0]);
}

}  // namespace riffle::store
