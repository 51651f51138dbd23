#include "commands/commands.h"

namespace riffle::cli {

std::vector<Command> all_commands() {
  return {demo_command(),      import_command(), query_command(), export_command(),
          create_command(),    alter_command(),  drop_command(),  list_command(),
          describe_command(),  put_command(),    get_command(),   patch_command(),
          increment_command(), delete_command(), feed_command(),  verify_command(),
          archive_command(),   serve_command(),  stop_command(),  keep_command(),
          document_command()};
}

}  // namespace riffle::cli
