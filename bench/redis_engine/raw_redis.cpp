#include "raw_redis.h"

#include <span>
#include <stdexcept>

namespace riffle::bench {

RawRedis::RawRedis(uint16_t port) : context_(redisConnect("127.0.0.1", port), redisFree) {}

void RawRedis::send(const Words& words) {
  std::vector<const char*> starts;
  std::vector<size_t> sizes;
  for (const std::string& word : words) {
    starts.push_back(word.data());
    sizes.push_back(word.size());
  }
  redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), starts.data(),
                         sizes.data());
}

RawRedis::Reply RawRedis::receive() {
  void* received = nullptr;
  if (redisGetReply(context_.get(), &received) != REDIS_OK) {
    throw std::runtime_error(context_->errstr);
  }
  Reply reply(static_cast<redisReply*>(received), freeReplyObject);
  if (reply->type == REDIS_REPLY_ERROR) {
    throw std::runtime_error(reply->str);
  }
  return reply;
}

RawRedis::Reply RawRedis::call(const Words& words) {
  send(words);
  return receive();
}

void RawRedis::page(const std::string& sorted_set, const std::string& hash, uint64_t offset) {
  send({"ZREVRANGE", sorted_set, std::to_string(offset), std::to_string(offset + 19)});
  send({"ZCARD", sorted_set});
  Words fetch = strings_in(*receive());
  receive();
  if (!fetch.empty()) {
    fetch.insert(fetch.begin(), {"HMGET", hash});
    call(fetch);
  }
}

RawRedis::Words strings_in(const redisReply& array) {
  RawRedis::Words strings;
  strings.reserve(array.elements + 2);
  for (const redisReply* element : std::span(array.element, array.elements)) {
    strings.emplace_back(element->str, element->len);
  }
  return strings;
}

}  // namespace riffle::bench
