#include "support/sql_server.h"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

#include "riffle/error.h"
#include "sql/connection.h"
#include "support/child_process.h"
#include "support/redis_server.h"

namespace riffle::test {
namespace {

using Words = std::vector<std::string>;
using std::filesystem::path;

constexpr uid_t kNobody = 65534;
constexpr std::chrono::seconds kSqlPatience{60};

std::string environment_or(const char* variable, const std::string& otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : otherwise;
}

// Debian keeps the server's programs out of PATH, in a folder for each version.
path postgres_programs() {
  path newest;
  std::error_code ignored;
  for (const auto& version : std::filesystem::directory_iterator("/usr/lib/postgresql", ignored)) {
    newest = std::max(newest, version.path() / "bin");
  }
  return newest;
}

path server_program(SqlProduct product) {
  switch (product) {
    case SqlProduct::postgres:
      return postgres_programs() / "postgres";
    case SqlProduct::mariadb:
      return "/usr/sbin/mariadbd";
    default:
      return environment_or("RIFFLE_TEST_MYSQLD", "");
  }
}

// PostgreSQL refuses to run as root. On SIGQUIT it ends at once, and frees its shared memory.
Words as_postgres_user(const Words& command) {
  Words words = {"setpriv", "--pdeathsig=QUIT"};
  if (::geteuid() == 0) {
    words.insert(words.end(), {fmt::format("--reuid={}", kNobody),
                               fmt::format("--regid={}", kNobody), "--clear-groups"});
  }
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

Words mysql_command(const std::string& program, const path& folder, const Words& more) {
  Words words = {program,
                 "--no-defaults",
                 "--datadir=" + (folder / "data").string(),
                 "--tmpdir=" + folder.string(),
                 "--loose-innodb-log-file-size=32M",
                 "--innodb-flush-log-at-trx-commit=2",
                 "--innodb-doublewrite=OFF",
                 "--innodb-use-native-aio=OFF",
                 "--performance-schema=OFF"};
  if (::geteuid() == 0) {
    words.emplace_back("--user=root");
  }
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

// Collations and time zones are not the ones that Riffle wants, as they are not on users' servers.
Words initialize_command(SqlProduct product, const path& folder) {
  switch (product) {
    case SqlProduct::postgres:
      return as_postgres_user({postgres_programs() / "initdb", "--no-sync", "--username=riffle",
                               "--auth=scram-sha-256", "--pwfile", folder / "password",
                               "--encoding=UTF8", "--locale=C", "--locale-provider=icu",
                               "--icu-locale=en", folder / "data"});
    case SqlProduct::mariadb:
      return mysql_command("mariadb-install-db", folder, {"--skip-test-db", "--force"});
    default:
      return mysql_command(server_program(product), folder, {"--initialize-insecure"});
  }
}

Words start_command(SqlProduct product, const path& folder, uint16_t port) {
  if (product == SqlProduct::postgres) {
    return as_postgres_user({server_program(product), "-D", folder / "data", "-k", folder, "-F",
                             "-h", "127.0.0.1", "-p", std::to_string(port),
                             "--timezone=Asia/Kolkata", "--datestyle=German"});
  }
  return mysql_command(
      server_program(product), folder,
      {"--bind-address=127.0.0.1", fmt::format("--port={}", port),
       "--socket=" + (folder / "socket").string(), "--init-file=" + (folder / "init.sql").string(),
       "--default-time-zone=+05:30", "--skip-name-resolve", "--skip-log-bin",
       "--loose-mysqlx=OFF"});
}

std::runtime_error sql_failure(const path& folder) {
  std::ostringstream log;
  log << std::ifstream(folder / "log").rdbuf();
  return std::runtime_error("the database server did not start:\n" + log.str());
}

const char* first_database(SqlProduct product) {
  return product == SqlProduct::postgres ? "postgres" : "mysql";
}

}  // namespace

std::string_view name_of(SqlProduct product) {
  constexpr std::string_view kNames[] = {"postgres", "mariadb", "mysql"};
  return kNames[static_cast<int>(product)];
}

std::ostream& operator<<(std::ostream& out, SqlProduct product) {
  return out << name_of(product);
}

std::string SqlServer::why_missing(SqlProduct product) {
  if (std::filesystem::exists(server_program(product))) {
    return "";
  }
  return product == SqlProduct::mysql ? "RIFFLE_TEST_MYSQLD does not name MySQL's mysqld"
                                      : server_program(product).string() + " is not installed";
}

SqlServer::SqlServer(SqlProduct product) : product_(product), port_(free_port()) {
  const path& folder = folder_.path();
  if (product == SqlProduct::postgres) {
    std::ofstream(folder / "password") << kPassword;
    if (::geteuid() == 0 && (::chown(folder.c_str(), kNobody, kNobody) != 0 ||
                             ::chown((folder / "password").c_str(), kNobody, kNobody) != 0)) {
      throw std::runtime_error("cannot hand over " + folder.string());
    }
  } else {
    std::ofstream(folder / "init.sql")
        << "CREATE USER IF NOT EXISTS riffle IDENTIFIED BY '" << kPassword << "';\n"
        << "GRANT ALL ON *.* TO riffle WITH GRANT OPTION;\n";
  }
  if (!ChildProcess(initialize_command(product, folder), folder / "log").succeeds()) {
    throw sql_failure(folder);
  }
  start();
}

SqlServer::~SqlServer() {
  kill();
}

std::string SqlServer::new_database() {
  const std::string name = fmt::format("test{}", ++databases_);
  sql::connect(sql::Url::parse(url_of(first_database(product_))), kSqlPatience)
      ->execute("CREATE DATABASE " + name);
  return url_of(name);
}

std::string SqlServer::at_port(std::string url, uint16_t port) const {
  const std::string own = fmt::format(":{}/", port_);
  // A proxy must be able to read what passes.
  return url.replace(url.find(own), own.size(), fmt::format(":{}/", port)) + "?sslmode=disable";
}

void SqlServer::kill() {
  if (process_) {
    process_->signal(product_ == SqlProduct::postgres ? SIGQUIT : SIGKILL);
    process_->succeeds();
    process_.reset();
  }
}

void SqlServer::start() {
  const path& folder = folder_.path();
  process_ = std::make_unique<ChildProcess>(start_command(product_, folder, port_), folder / "log");
  wait_until("the database server has started", [&] {
    if (process_->has_ended()) {
      throw sql_failure(folder);
    }
    try {
      return sql::connect(sql::Url::parse(url_of(first_database(product_))), kSqlPatience) !=
             nullptr;
    } catch (const Error&) {
      return false;
    }
  });
}

std::string SqlServer::url_of(const std::string& database) const {
  return fmt::format("{}://riffle:{}@127.0.0.1:{}/{}",
                     product_ == SqlProduct::postgres ? "postgres" : "mysql", kPassword, port_,
                     database);
}

SqlServer& shared_sql(SqlProduct product) {
  static std::map<SqlProduct, SqlServer> servers;
  return servers.try_emplace(product, product).first->second;
}

}  // namespace riffle::test
