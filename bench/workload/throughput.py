"""Queries a second on the 13 classes, from many clients at once: Riffle against PostgreSQL.

Exits 1 if a request fails or a target is missed. docs/performance.md gives the method.
"""

import json
import os
import random
import re
import resource
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from arguments import common_parser
from comparison import Target
from query import Query
from report import deliver, number, table, target_table
from servers import HOST, redis_server, scratch
from systems.riffle import Riffle
from systems.riffle_client import body_of
from systems.sql import load_postgres, postgres_programs, postgres_server, statements
from tables.users import USERS, WORKLOAD
from timing import Recorder, Results

FEW, MANY = 16, 1000
ROUNDS = 3
RIFFLE_SECONDS = 4
POSTGRES_SECONDS = 30
RIFFLE_QUERIES_PER_CLASS = 200
POSTGRES_QUERIES_PER_CLASS = 9  # pgbench takes at most 128 scripts.


@dataclass
class Load:
    per_second: float
    errors: int


def mix(per_class: int, seed: int) -> list[Query]:
    groups = USERS.queries(RIFFLE_QUERIES_PER_CLASS, seed)
    queries = [query for name in WORKLOAD for query in groups[name][:per_class]]
    random.Random(seed).shuffle(queries)
    return queries


def output_of(command: list[str], **variables: str) -> str:
    return subprocess.run(command, env=os.environ | variables, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def run_wrk(url: str, bodies: Path, clients: int) -> Load:
    script = Path(__file__).with_name("post_lines.lua")
    output = output_of(["wrk", "--threads=1", f"--connections={clients}", f"--script={script}",
                        f"--duration={RIFFLE_SECONDS}", "--timeout=30", url, "--", str(bodies)])
    counts = json.loads(output.splitlines()[-1])
    return Load(counts["requests"] / counts["seconds"], counts["errors"])


def measure_riffle(build: Path, seed: int) -> dict[int, Load]:
    """By the number of clients."""
    with redis_server() as redis_port, scratch() as folder:
        bodies = folder / "bodies"
        bodies.write_bytes(b"\n".join(body_of(query, offset=query.offset)
                                      for query in mix(RIFFLE_QUERIES_PER_CLASS, seed)))
        riffle = Riffle(build, redis_port, USERS, Recorder(Results(), seed))
        riffle.import_table(USERS.name, USERS.path)
        with riffle.serve("local") as (client, port, _):
            url = f"http://{HOST}:{port}{client.path}"
            rounds = [{clients: run_wrk(url, bodies, clients) for clients in (FEW, MANY)}
                      for _ in range(ROUNDS)]
    return {clients: Load(statistics.median(loads[clients].per_second for loads in rounds),
                          sum(loads[clients].errors for loads in rounds))
            for clients in (FEW, MANY)}


def measure_postgres(seed: int) -> Load:
    with postgres_server() as (run, port, folder):
        load_postgres(run, USERS, folder)
        command = [f"{postgres_programs()}/pgbench", "--no-vacuum", f"--host={HOST}",
                   f"--port={port}", "--username=postgres", f"--client={FEW}",
                   f"--time={POSTGRES_SECONDS}", "postgres"]
        for index, query in enumerate(mix(POSTGRES_QUERIES_PER_CLASS, seed)):
            script = folder / f"{index}.sql"
            script.write_text(";\n".join(statements("postgres", USERS, query)), encoding="utf-8")
            command.append(f"--file={script}")
        # With more clients than cores, parallel plans would only add work.
        output = output_of(command, PGOPTIONS="-c max_parallel_workers_per_gather=0")
    return Load(float(re.findall(r"^tps = ([\d.]+)", output, re.MULTILINE)[0]),
                int(re.findall(r"failed transactions: (\d+)", output)[0]))


def main() -> int:
    arguments = common_parser(__doc__).parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    USERS.write(arguments.rows, arguments.output)

    riffle = measure_riffle(arguments.build, arguments.seed)
    postgres = measure_postgres(arguments.seed)
    loads = {f"PostgreSQL, {FEW} clients": postgres,
             **{f"Riffle, {clients:,} clients": load for clients, load in riffle.items()}}
    targets = [
        Target(f"Riffle against PostgreSQL, both with {FEW} clients", 300, True,
               riffle[FEW].per_second / postgres.per_second),
        Target(f"Riffle with {MANY:,} connections against {FEW}", 0.8, True,
               riffle[MANY].per_second / riffle[FEW].per_second),
        Target("Failed requests", 0, False, sum(load.errors for load in loads.values())),
    ]
    markdown = table("Many clients", [f"{USERS.rows:,} users", "Queries a second"],
                     [[name, number(load.per_second)] for name, load in loads.items()])
    markdown += target_table("Targets for many clients", targets)
    deliver("throughput.py", markdown, arguments.publish)
    return int(any(map(Target.is_missed, targets)))


if __name__ == "__main__":
    sys.exit(main())
