#pragma once

// What each route does. routes.cpp says where they are and who may call them.

#include "http/exchange.h"
#include "http/message.h"

namespace riffle::http {

// collection_handlers.cpp
Response list_collections(Exchange& exchange);
Response put_collection(Exchange& exchange);
Response describe_collection(Exchange& exchange);
Response drop_collection(Exchange& exchange);

// query_handlers.cpp
Response query_by_body(Exchange& exchange);
Response query_by_url(Exchange& exchange);

// file_handlers.cpp
Response export_records(Exchange& exchange);
Response import_file(Exchange& exchange);

// record_handlers.cpp
Response get_record(Exchange& exchange);
Response put_record(Exchange& exchange);
Response patch_record(Exchange& exchange);
Response increment_record(Exchange& exchange);
Response delete_record(Exchange& exchange);

// bulk_handlers.cpp
Response post_records(Exchange& exchange);
Response delete_records(Exchange& exchange);

// feed_handlers.cpp
Response append_to_feed(Exchange& exchange);
Response read_feed(Exchange& exchange);
Response drop_feed(Exchange& exchange);

// service_handlers.cpp
Response report_health(Exchange& exchange);
Response report_readiness(Exchange& exchange);
Response report_metrics(Exchange& exchange);

// console_handlers.cpp
Response serve_console(Exchange& exchange);
Response serve_openapi(Exchange& exchange);

// The answers to a bulk write or a stale one, and to a delete that gives its version.
Response write_result_response(const WriteResult& result);
Response delete_result_response(const WriteResult& result);

}  // namespace riffle::http
