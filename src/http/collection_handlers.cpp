#include <string>
#include <utility>
#include <vector>

#include "http/handlers.h"
#include "http/keys.h"
#include "model/json.h"

namespace riffle::http {
namespace {

bool exists(const Collection& collection) {
  try {
    collection.describe();
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unknown_collection) {
      throw;
    }
    return false;
  }
}

}  // namespace

Response list_collections(Exchange& exchange) {
  std::vector<std::string> names = exchange.client.list();
  std::erase_if(names, [&](const std::string& name) { return !covers(*exchange.key, name); });
  std::string json;
  ObjectWriter object(json);
  append_array(object.member("collections"), names,
               [&](const std::string& name) { append_quoted(json, name); });
  object.close();
  return {.body = std::move(json)};
}

Response put_collection(Exchange& exchange) {
  const Collection collection = exchange.collection();
  const bool existed = exists(collection);
  try {
    exchange.client.create(exchange.name, exchange.request.body);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::conflict) {
      throw;
    }
    collection.alter(exchange.request.body);
  }
  return {.status = existed ? 200 : 201, .body = to_json(collection.describe())};
}

Response describe_collection(Exchange& exchange) {
  return {.body = to_json(exchange.collection().describe())};
}

Response drop_collection(Exchange& exchange) {
  exchange.client.drop(exchange.name);
  return {.status = 204};
}

}  // namespace riffle::http
