#include "sql/postgres_connection.h"

#include <fmt/core.h>
#include <poll.h>

#include <cstdlib>
#include <deque>

#include "sql/driver.h"
#include "sql/postgres_types.h"

namespace riffle::sql {
namespace {

// Makes the text of every cell independent of how the server is configured.
constexpr std::string_view kPostgresSession =
    "SELECT set_config('TimeZone', 'UTC', false), set_config('DateStyle', 'ISO', false),"
    " set_config('extra_float_digits', '3', false), set_config('bytea_output', 'hex', false)";

// A doubled quote needs no case of its own: it closes and opens again.
std::string with_numbered_placeholders(std::string_view statement) {
  std::string numbered;
  size_t count = 0;
  char open_quote = 0;
  for (const char byte : statement) {
    if (byte == '?' && open_quote == 0) {
      numbered += fmt::format("${}", ++count);
      continue;
    }
    numbered += byte;
    if (byte == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (byte == '\'' || byte == '"')) {
      open_quote = byte;
    }
  }
  return numbered;
}

// Parameters as the parallel arrays that libpq takes.
struct PostgresParameters {
  void operator()(Null) { add(postgres_type::kInferred, nullptr, 0); }

  void operator()(int64_t number) {
    add(postgres_type::kInt8, digits.emplace_back(std::to_string(number)).c_str(), 0);
  }

  void operator()(const Bytes& bytes) {
    add(postgres_type::kBytea, bytes.data.data(), bytes.data.size());
  }

  void operator()(const Text& text) {
    has_zero_in_text |= text.data.find('\0') != std::string::npos;
    add(postgres_type::kInferred, text.data.c_str(), 0);
  }

  void add(Oid type, const char* value, size_t length) {
    types.push_back(type);
    values.push_back(value);
    lengths.push_back(static_cast<int>(length));
    are_binary.push_back(type == postgres_type::kBytea ? 1 : 0);
  }

  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> are_binary;
  std::deque<std::string> digits;
  bool has_zero_in_text = false;
};

}  // namespace

std::unique_ptr<Connection> connect_to_postgres(const Url& url, std::chrono::milliseconds timeout) {
  return std::make_unique<PostgresConnection>(url, timeout);
}

PostgresConnection::PostgresConnection(Url url, std::chrono::milliseconds timeout)
    : url_(std::move(url)), timeout_(timeout) {
  open();
  library_.PQsetnonblocking(handle_.get(), 1);
  execute(kPostgresSession, {});
}

void PostgresConnection::open() {
  std::map<std::string, std::string> settings = url_.options;
  settings.insert({{"host", url_.host},
                   {"port", std::to_string(url_.port)},
                   {"dbname", url_.database},
                   {"user", url_.user},
                   {"password", url_.password},
                   {"fallback_application_name", "riffle"}});
  settings["client_encoding"] = "UTF8";
  std::vector<const char*> keys;
  std::vector<const char*> values;
  for (const auto& [key, value] : settings) {
    keys.push_back(key.c_str());
    values.push_back(value.c_str());
  }
  keys.push_back(nullptr);
  values.push_back(nullptr);
  handle_.reset(library_.PQconnectStartParams(keys.data(), values.data(), 0));
  library_.PQsetNoticeProcessor(
      handle_.get(), [](void*, const char*) {}, nullptr);
  for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK;
       step = library_.PQconnectPoll(handle_.get())) {
    if (step == PGRES_POLLING_FAILED || library_.PQstatus(handle_.get()) == CONNECTION_BAD) {
      break_off(library_.PQerrorMessage(handle_.get()));
    }
    wait(step == PGRES_POLLING_READING ? POLLIN : POLLOUT);
  }
}

std::unique_ptr<Rows> PostgresConnection::query(std::string_view statement,
                                                const Parameters& parameters) {
  send(statement, parameters);
  return read_postgres_rows(*this);
}

uint64_t PostgresConnection::execute(std::string_view statement, const Parameters& parameters) {
  send(statement, parameters);
  Result result = receive();
  while (library_.PQresultStatus(result.get()) == PGRES_SINGLE_TUPLE) {
    result = receive();
  }
  return std::strtoull(library_.PQcmdTuples(result.get()), nullptr, 10);
}

bool PostgresConnection::is_usable() const {
  return library_.PQtransactionStatus(handle_.get()) == PQTRANS_IDLE &&
         !wait_for_socket(library_.PQsocket(handle_.get()), POLLIN, {});
}

void PostgresConnection::send(std::string_view statement, const Parameters& parameters) {
  PostgresParameters bound;
  for (const Parameter& parameter : parameters) {
    std::visit(bound, parameter);
  }
  if (bound.has_zero_in_text) {
    throw database_error(url_, "its text cannot hold U+0000");
  }
  if (!handle_) {
    break_off("the connection is closed");
  }
  if (library_.PQsendQueryParams(handle_.get(), with_numbered_placeholders(statement).c_str(),
                                 static_cast<int>(parameters.size()), bound.types.data(),
                                 bound.values.data(), bound.lengths.data(), bound.are_binary.data(),
                                 0) == 0) {
    break_off(library_.PQerrorMessage(handle_.get()));
  }
  library_.PQsetSingleRowMode(handle_.get());
  while (const int unsent = library_.PQflush(handle_.get())) {
    if (unsent > 0) {
      wait(POLLIN | POLLOUT);
    }
    if (unsent < 0 || library_.PQconsumeInput(handle_.get()) == 0) {
      break_off(library_.PQerrorMessage(handle_.get()));
    }
  }
}

PostgresConnection::Result PostgresConnection::receive() {
  Result result = next_result();
  if (!result) {
    break_off("the connection is closed");
  }
  const ExecStatusType status = library_.PQresultStatus(result.get());
  if (status == PGRES_SINGLE_TUPLE) {
    return result;
  }
  // An error that follows the outcome is that of an implicit commit.
  if (Result late = next_result()) {
    break_off(library_.PQresultErrorMessage(late.get()));
  }
  if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK) {
    const char* cause = library_.PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
    throw database_error(url_,
                         cause != nullptr ? cause : library_.PQresultErrorMessage(result.get()));
  }
  return result;
}

PostgresConnection::Result PostgresConnection::next_result() {
  while (library_.PQisBusy(handle_.get()) != 0) {
    wait(POLLIN);
    if (library_.PQconsumeInput(handle_.get()) == 0) {
      break_off(library_.PQerrorMessage(handle_.get()));
    }
  }
  return {library_.PQgetResult(handle_.get()), library_.PQclear};
}

void PostgresConnection::wait(short events) {
  if (!wait_for_socket(library_.PQsocket(handle_.get()), events, timeout_)) {
    break_off(fmt::format("no answer within {} ms", timeout_.count()));
  }
}

void PostgresConnection::break_off(std::string_view cause) {
  const std::string kept(cause);
  close();
  throw database_error(url_, kept);
}

}  // namespace riffle::sql
