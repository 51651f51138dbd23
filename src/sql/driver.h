#pragma once

#include <chrono>
#include <memory>
#include <string_view>

#include "riffle/error.h"
#include "sql/connection.h"

// What the drivers share. The rest of Riffle uses sql/connection.h.
namespace riffle::sql {

std::unique_ptr<Connection> connect_to_mysql(const Url& url, std::chrono::milliseconds timeout);
std::unique_ptr<Connection> connect_to_postgres(const Url& url, std::chrono::milliseconds timeout);

// `unavailable`, with the first line of `cause`: later ones may quote a record.
Error database_error(const Url& url, std::string_view cause);

// Whether any of poll(2)'s `events`, or a hang-up, comes in time.
bool wait_for_socket(int socket, short events, std::chrono::milliseconds timeout);

}  // namespace riffle::sql
