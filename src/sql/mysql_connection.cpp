#include "sql/mysql_connection.h"

#include <errmsg.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>

#include "sql/driver.h"

namespace riffle::sql {
namespace {

// Makes every result whole and independent of how the server is configured.
constexpr std::string_view kMysqlSession =
    "SET NAMES utf8mb4, time_zone = '+00:00', autocommit = 1, completion_type = 'NO_CHAIN',"
    " sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION',"
    " sql_select_limit = 18446744073709551615, net_write_timeout = 600";

// The library only reads through the pointers that it is given here.
struct MysqlBinder {
  MYSQL_BIND operator()(Null) const { return bind(MYSQL_TYPE_NULL, nullptr, 0); }

  MYSQL_BIND operator()(const int64_t& number) const {
    return bind(MYSQL_TYPE_LONGLONG, &number, sizeof number);
  }

  MYSQL_BIND operator()(const Bytes& bytes) const {
    return bind(MYSQL_TYPE_BLOB, bytes.data.data(), bytes.data.size());
  }

  MYSQL_BIND operator()(const Text& text) const {
    return bind(MYSQL_TYPE_STRING, text.data.data(), text.data.size());
  }

  static MYSQL_BIND bind(enum_field_types type, const void* data, size_t size) {
    MYSQL_BIND binding{};
    binding.buffer_type = type;
    binding.buffer = const_cast<void*>(data);
    binding.buffer_length = size;
    return binding;
  }
};

}  // namespace

std::unique_ptr<Connection> connect_to_mysql(const Url& url, std::chrono::milliseconds timeout) {
  return std::make_unique<MysqlConnection>(url, timeout);
}

MysqlConnection::MysqlConnection(Url url, std::chrono::milliseconds timeout)
    : url_(std::move(url)), handle_(library_.mysql_init(nullptr), library_.mysql_close) {
  constexpr int64_t kMostSeconds = 1'000'000;  // The library counts milliseconds in an int.
  const auto seconds = static_cast<unsigned>(std::clamp<int64_t>(
      std::chrono::ceil<std::chrono::seconds>(timeout).count(), 1, kMostSeconds));
  for (const mysql_option option :
       {MYSQL_OPT_CONNECT_TIMEOUT, MYSQL_OPT_READ_TIMEOUT, MYSQL_OPT_WRITE_TIMEOUT}) {
    library_.mysql_options(handle_.get(), option, &seconds);
  }
  // LOAD DATA LOCAL would let the server ask for any file of ours.
  const unsigned off = 0;
  library_.mysql_options(handle_.get(), MYSQL_OPT_LOCAL_INFILE, &off);
  library_.mysql_options(handle_.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
  set_tls_options();

  // Unless it is told, the library takes `localhost` for a socket, whatever the port.
  const bool is_socket = url_.host.starts_with('/');
  const unsigned protocol = is_socket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
  library_.mysql_options(handle_.get(), MYSQL_OPT_PROTOCOL, &protocol);
  // Without one, the library looks in MYSQL_PWD.
  const char* password = url_.password.empty() ? nullptr : url_.password.c_str();
  if (library_.mysql_real_connect(handle_.get(), is_socket ? "localhost" : url_.host.c_str(),
                                  url_.user.c_str(), password, url_.database.c_str(), url_.port,
                                  is_socket ? url_.host.c_str() : nullptr,
                                  CLIENT_FOUND_ROWS) == nullptr) {
    fail();
  }
  is_open_ = true;
  execute(kMysqlSession, {});
}

// The options have libpq's names, so that one description serves both kinds of URL.
void MysqlConnection::set_tls_options() {
  const std::map<std::string_view, mysql_option> files = {{"sslrootcert", MYSQL_OPT_SSL_CA},
                                                          {"sslcert", MYSQL_OPT_SSL_CERT},
                                                          {"sslkey", MYSQL_OPT_SSL_KEY}};
  my_bool encrypts = 1;
  my_bool verifies = 0;
  for (const auto& [key, value] : url_.options) {
    if (files.contains(key)) {
      library_.mysql_options(handle_.get(), files.at(key), value.c_str());
    } else if (key == "sslmode" &&
               (value == "disable" || value == "prefer" || value == "verify-full")) {
      encrypts = value != "disable" ? 1 : 0;
      verifies = value == "verify-full" ? 1 : 0;
    } else {
      throw Error(ErrorCode::invalid_setting,
                  "a mysql:// URL takes only the options sslmode (disable, prefer or verify-full), "
                  "sslrootcert, sslcert, sslkey and password");
    }
  }
  library_.mysql_options(handle_.get(), MYSQL_OPT_SSL_ENFORCE, &encrypts);
  library_.mysql_options(handle_.get(), MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
}

std::unique_ptr<Rows> MysqlConnection::query(std::string_view statement,
                                             const Parameters& parameters) {
  return read_mysql_rows(*this, run(statement, parameters));
}

uint64_t MysqlConnection::execute(std::string_view statement, const Parameters& parameters) {
  if (!parameters.empty()) {
    Statement done = run(statement, parameters);
    const uint64_t matched = library_.mysql_stmt_affected_rows(done.get());
    const std::unique_ptr<Rows> rows = read_mysql_rows(*this, std::move(done));
    while (rows->next()) {
    }
    return matched;
  }
  // Not every statement can be prepared, and this saves a round trip.
  expect_open();
  if (library_.mysql_real_query(handle_.get(), statement.data(), statement.size()) != 0) {
    fail();
  }
  library_.mysql_free_result(library_.mysql_store_result(handle_.get()));
  if (library_.mysql_errno(handle_.get()) != 0) {
    fail();
  }
  return library_.mysql_affected_rows(handle_.get());
}

bool MysqlConnection::is_usable() const {
  return is_open_ && (handle_->server_status & SERVER_STATUS_IN_TRANS) == 0 &&
         !wait_for_socket(library_.mysql_get_socket(handle_.get()), POLLIN, {});
}

// The handle stays, because a statement may still point to it.
void MysqlConnection::close() noexcept {
  if (is_open_) {
    ::shutdown(library_.mysql_get_socket(handle_.get()), SHUT_RDWR);
    is_open_ = false;
  }
}

MysqlConnection::Statement MysqlConnection::run(std::string_view text,
                                                const Parameters& parameters) {
  expect_open();
  Statement statement(library_.mysql_stmt_init(handle_.get()), library_.mysql_stmt_close);
  if (!statement) {
    fail();
  }
  if (library_.mysql_stmt_prepare(statement.get(), text.data(), text.size()) != 0) {
    fail(statement);
  }
  if (library_.mysql_stmt_param_count(statement.get()) != parameters.size()) {
    throw database_error(url_, "a statement's placeholders and parameters differ in number");
  }
  std::vector<MYSQL_BIND> bindings;
  bindings.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    bindings.push_back(std::visit(MysqlBinder(), parameter));
  }
  if (library_.mysql_stmt_bind_param(statement.get(), bindings.data()) != 0 ||
      library_.mysql_stmt_execute(statement.get()) != 0) {
    fail(statement);
  }
  return statement;
}

void MysqlConnection::expect_open() const {
  if (!is_open_) {
    throw database_error(url_, "the connection is closed");
  }
}

void MysqlConnection::fail() {
  fail(library_.mysql_errno(handle_.get()), library_.mysql_error(handle_.get()));
}

void MysqlConnection::fail(const Statement& statement) {
  if (library_.mysql_stmt_errno(statement.get()) == 0) {
    fail();
  }
  fail(library_.mysql_stmt_errno(statement.get()), library_.mysql_stmt_error(statement.get()));
}

// After an error of the library's own, rather than the server's, the stream may be out of step.
void MysqlConnection::fail(unsigned code, std::string_view cause) {
  if (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) {
    close();
  }
  throw database_error(url_, cause);
}

}  // namespace riffle::sql
