"""Measure Riffle on the users, from a hundredth of the rows to ten times as many.

Exits 1 if a measure grows faster than the rows. docs/performance.md gives the method.
"""

import sys
from pathlib import Path

from arguments import common_parser
from report import deliver, number, table
from servers import redis_server
from systems.riffle import Riffle
from tables.users import USERS
from timing import Recorder, Results

FIGURES = {"import_s": "Import, s", "export_s": "Export, s", "start_s": "Start of `serve`, s",
           "redis_mb": "Redis, MB", "server_mb": "Server, MB", "server_peak_mb": "Its peak, MB"}


def measure(build: Path, seed: int) -> dict[str, float]:
    results = Results()
    with redis_server() as port:
        riffle = Riffle(build, port, USERS, Recorder(results, seed))
        riffle.measure_import()
        riffle.measure_export_and_scans()
        with riffle.measure_local_engine():
            pass
    return {
        **{title: results.figures["riffle"][f"users.{name}"] for name, title in FIGURES.items()},
        **{f"Redis engine, {label}, ms": time
           for label, time in results.medians["riffle_redis"].items()},
        **{f"{label}, ms": time for label, time in results.medians["riffle"].items()},
    }


def main() -> int:
    arguments = common_parser(__doc__).parse_args()
    sizes = [arguments.rows // 100, arguments.rows // 10, arguments.rows, arguments.rows * 10]
    runs = []
    for rows in sizes:
        USERS.write(rows, arguments.output)
        runs.append(measure(arguments.build, arguments.seed))
    growth = {name: runs[-1][name] / runs[-2][name] for name in runs[-1]}
    markdown = table(
        "Other sizes", ["Rows", *(f"{rows:,}" for rows in sizes), "Last step, target ≤ 10"],
        [[name, *(number(run[name]) for run in runs),
          number(times) if times <= 10 else f"**{number(times)}**"]
         for name, times in growth.items()])
    deliver("scale.py", markdown, arguments.publish)
    return int(max(growth.values()) > 10)


if __name__ == "__main__":
    sys.exit(main())
