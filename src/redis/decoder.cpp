#include "redis/decoder.h"

#include <fmt/core.h>
#include <hiredis/read.h>

#include <new>

#include "redis/stream.h"

namespace riffle::redis {
namespace {

// The reader frees its buffer when it is empty and larger than this.
constexpr size_t kKeptBufferBytes = size_t{256} << 10;

// Fills in the reply that `task` stands for, and returns the task's object: for an array, its
// elements. Exceptions must not cross hiredis, which takes null for a lack of memory.
void* build(const redisReadTask* task, const auto& fill) {
  const auto& target = *static_cast<Decoder::Target*>(task->privdata);
  Reply& reply =
      task->parent != nullptr ? static_cast<Reply*>(task->parent->obj)[task->idx] : *target.reply;
  try {
    return fill(*target.owner, reply);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

redisReplyObjectFunctions make_builders() {
  redisReplyObjectFunctions builders{};
  builders.createString = [](const redisReadTask* task, char* bytes, size_t size) {
    return build(task, [&](Replies& owner, Reply& reply) {
      const auto kind = task->type == REDIS_REPLY_ERROR ? Reply::Kind::error : Reply::Kind::string;
      owner.set_text(reply, kind, {bytes, size});
      return &reply;
    });
  };
  // The type of `size` depends on the version of hiredis.
  builders.createArray = [](const redisReadTask* task, auto size) -> void* {
    return build(task, [&](Replies& owner, Reply& reply) {
      return owner.set_array(reply, static_cast<size_t>(size)).data();
    });
  };
  builders.createInteger = [](const redisReadTask* task, long long integer) {
    return build(task, [&](Replies&, Reply& reply) {
      Replies::set_integer(reply, integer);
      return &reply;
    });
  };
  builders.createNil = [](const redisReadTask* task) {
    return build(task, [](Replies&, Reply& reply) { return &(reply = Reply()); });
  };
  return builders;
}

redisReader* make_reader() {
  static redisReplyObjectFunctions builders = make_builders();
  redisReader* reader = redisReaderCreateWithFunctions(&builders);
  if (reader == nullptr) {
    throw std::bad_alloc();
  }
  return reader;
}

void check_reader(int status, const redisReader& reader) {
  if (status != REDIS_OK) {
    throw ConnectionError(fmt::format("its answer is not that of a Redis ({})", reader.errstr));
  }
}

}  // namespace

Decoder::Decoder() : target_(std::make_unique<Target>()), reader_(make_reader(), redisReaderFree) {
  reader_->privdata = target_.get();
  reader_->maxbuf = kKeptBufferBytes;
}

void Decoder::feed(std::string_view bytes) {
  check_reader(redisReaderFeed(reader_.get(), bytes.data(), bytes.size()), *reader_);
}

bool Decoder::take(Replies& owner, Reply& reply) {
  *target_ = {&owner, &reply};
  void* finished = nullptr;
  check_reader(redisReaderGetReply(reader_.get(), &finished), *reader_);
  return finished != nullptr;
}

}  // namespace riffle::redis
