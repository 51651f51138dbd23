#pragma once

#include "command.h"

namespace riffle::cli {

Command demo_command();
Command import_command();
Command query_command();
Command export_command();
Command create_command();
Command alter_command();
Command drop_command();
Command list_command();
Command describe_command();
Command put_command();
Command get_command();
Command patch_command();
Command increment_command();
Command delete_command();
Command feed_command();
Command verify_command();
Command archive_command();
Command serve_command();
Command stop_command();
Command keep_command();
Command document_command();

}  // namespace riffle::cli
