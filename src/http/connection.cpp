#include "http/connection.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "http/problem.h"

namespace riffle::http {
namespace {

// Longer than clients and load balancers keep an idle connection, so that they close it first.
constexpr std::chrono::minutes kIdleTimeout(15);

// A body must grow by this much in each timeout. Its first such step is outside the budget, so
// that uploads cannot crowd out queries.
constexpr size_t kBodyStepBytes = size_t{64} << 10;
constexpr size_t kBodyBudgetBytes = 8 * kMaxBodyBytes;

}  // namespace

Connection::Connection(Socket socket, ConnectionContext& context)
    : socket_(std::move(socket)), context_(context) {
  enter(Phase::idle);
}

Connection::~Connection() {
  release_body();
}

void Connection::enter(Phase phase) {
  waiting_since_ = phase == Phase::handling ? Clock::time_point::max() : Clock::now();
  phase_ = phase;
}

bool Connection::is_overdue(Phase phase, Clock::time_point now) const {
  return waiting_since() < now - (phase == Phase::idle ? kIdleTimeout : context_.timeout);
}

void Connection::enforce_deadline(Clock::time_point now) const {
  const Phase phase = phase_;
  const bool has_no_request = phase == Phase::idle || phase == Phase::draining;
  if (is_overdue(phase, now) || (has_no_request && context_.is_stopping)) {
    phase == Phase::sending ? cut() : socket_.end_input();
  }
}

void Connection::cut() const {
  socket_.reset_on_close();
  socket_.end_input();
  socket_.end_output();
}

Connection::Next Connection::advance() {
  if (phase_ != Phase::sending) {
    const bool is_open = receive();
    const bool is_late = phase_ != Phase::idle && is_overdue(phase_, Clock::now());
    if (is_late && phase_ == Phase::receiving) {
      begin_response(to_response(Problem(408, "timeout", "the request did not arrive in time")));
    } else if (is_late || !is_open) {
      return Next::close;
    }
  }
  while (true) {
    if (phase_ != Phase::sending && !input_.empty()) {
      read_request();
    }
    if (phase_ != Phase::sending) {
      return Next::input;
    }
    if (const std::optional<Next> next = send_response()) {
      return *next;
    }
  }
}

bool Connection::receive() {
  std::array<char, kBodyStepBytes> buffer;
  const std::optional<size_t> count = socket_.receive(buffer);
  if (count && phase_ != Phase::draining) {
    input_.append(buffer.data(), *count);
  }
  return count.has_value();
}

void Connection::read_request() {
  try {
    std::string_view unread = input_;
    parser_.consume(unread);
    input_.erase(0, input_.size() - unread.size());
    if (parser_.is_complete()) {
      enter(Phase::handling);
      begin_response(context_.handler.respond(parser_.request()));
      return;
    }
    if (phase_ == Phase::idle && (parser_.has_head() || !input_.empty())) {
      enter(Phase::receiving);
    }
    if (parser_.has_head()) {
      await_body();
    }
  } catch (const Problem& problem) {
    begin_response(to_response(problem));
  }
}

void Connection::await_body() {
  const bool is_new = !max_body_bytes_;
  if (is_new) {
    Admission admission = context_.handler.admit(parser_.request());
    if (admission.refusal) {
      begin_response(std::move(*admission.refusal));
      return;
    }
    max_body_bytes_ = admission.max_body_bytes;
  }
  if (parser_.least_body_bytes() > *max_body_bytes_) {
    throw body_too_large(*max_body_bytes_);
  }
  if (const size_t growth = parser_.request().body.size() - held_body_bytes_;
      growth >= kBodyStepBytes) {
    held_body_bytes_ += growth;
    if ((context_.held_body_bytes += growth) > kBodyBudgetBytes) {
      throw Problem(503, "overloaded",
                    fmt::format("request bodies under way are over the limit of {} MiB in all",
                                kBodyBudgetBytes >> 20));
    }
    enter(Phase::receiving);
  }
  constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
  if (is_new && parser_.expects_continue() && socket_.send(kContinue, {}) != kContinue.size()) {
    cut();  // Only a client that waits for an answer while it reads none can bring this about.
  }
}

void Connection::release_body() {
  if (held_body_bytes_ > 0) {
    context_.held_body_bytes -= std::exchange(held_body_bytes_, 0);
    input_.shrink_to_fit();
  }
}

void Connection::begin_response(Response response) {
  response_ = std::move(response);
  framing_ = parser_.framing();
  if (context_.is_stopping || (response_.more && framing_.is_http_1_0)) {
    framing_.keep_alive = false;
  }
  append_head(prefix_, response_, framing_);
  if (framing_.head_only) {
    response_ = {};
  } else if (!response_.body.empty()) {
    frame_part();
  }
  enter(Phase::sending);
}

// An empty part is the last.
void Connection::frame_part() {
  const bool is_last = response_.body.empty();
  if (framing_.is_chunked(response_)) {
    prefix_ += fmt::format("{:x}\r\n", response_.body.size());
    response_.body += "\r\n";
  }
  if (is_last) {
    response_.more = nullptr;
  }
}

// Returns nothing if there is more to do at once.
std::optional<Connection::Next> Connection::send_response() {
  const size_t sent_of_prefix = std::min(sent_, prefix_.size());
  const std::optional<size_t> count =
      socket_.send(std::string_view(prefix_).substr(sent_of_prefix),
                   std::string_view(response_.body).substr(sent_ - sent_of_prefix));
  if (!count) {
    return Next::close;
  }
  sent_ += *count;
  if (sent_ < prefix_.size() + response_.body.size()) {
    if (*count > 0) {
      enter(Phase::sending);
    }
    return Next::output;
  }
  sent_ = 0;
  prefix_.clear();
  if (!response_.more) {
    return end_response();
  }
  enter(Phase::handling);
  try {
    response_.body = response_.more();
  } catch (const std::exception&) {
    socket_.reset_on_close();
    return Next::close;
  }
  frame_part();
  enter(Phase::sending);
  return std::nullopt;
}

std::optional<Connection::Next> Connection::end_response() {
  const bool has_unread_input = !parser_.is_complete() || !input_.empty();
  std::exchange(response_, {});  // Assigning would keep the body's memory.
  parser_.start_next();
  max_body_bytes_.reset();
  release_body();
  if (framing_.keep_alive) {
    enter(Phase::idle);
    return std::nullopt;
  }
  if (!has_unread_input) {
    return Next::close;
  }
  input_.clear();
  socket_.end_output();
  enter(Phase::draining);
  return Next::input;
}

}  // namespace riffle::http
