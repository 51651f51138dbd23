"""Run the benchmarks that call the library: the redis engine, import from SQL, and the archive.

Exits 1 if a target is missed. docs/performance.md gives the method.
"""

import subprocess
import sys

from arguments import common_parser
from report import deliver
from tables.users import USERS


def main() -> int:
    arguments = common_parser(__doc__).parse_args()
    USERS.write(arguments.rows, arguments.output)
    users = str(USERS.path)
    commands = {
        "The redis engine": ["redis_engine_bench", "users", users],
        "Sixteen times the rows in a view": ["redis_engine_bench", "scale", str(USERS.rows)],
        "Import from PostgreSQL": ["sql_import_bench", users, "postgres"],
        "Import from MariaDB": ["sql_import_bench", users, "mariadb"],
        "Nine tenths archived to PostgreSQL": ["archive_bench", users, "postgres"],
    }
    markdown, status = "", 0
    for title, (program, *words) in commands.items():
        run = subprocess.run([arguments.build / "bench" / program, *words],
                             stdout=subprocess.PIPE, text=True)
        if run.returncode not in (0, 1):
            run.check_returncode()
        markdown += f"### {title}\n\n{run.stdout}\n"
        status |= run.returncode
    deliver("library.py", markdown, arguments.publish)
    return status


if __name__ == "__main__":
    sys.exit(main())
