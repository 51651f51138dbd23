"""Time the program's import, export and start-up against plain Redis, and check the targets.

Exits 1 if a target is missed.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from query import to_json
from servers import HOST, redis_server, scratch, seconds_to_run
from tables.users import USERS

ROOT = Path(__file__).resolve().parents[2]
BYTES_FOR_DISTINCT_ID = 8


@dataclass
class Ratio:
    name: str
    figure: float
    reference: float
    unit: str
    most: float

    def is_met(self) -> bool:
        return self.figure <= self.most * self.reference

    def __str__(self) -> str:
        return (f"| {self.name} | {self.figure:.2f} {self.unit} | {self.reference:.2f} {self.unit} "
                f"| {self.figure / self.reference:.2f}x | {self.most}x "
                f"| {'met' if self.is_met() else 'MISSED'} |")


@contextmanager
def fresh_redis(build: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Yields the first words of riffle and of redis-cli."""
    with redis_server() as port:
        yield ([str(build / "riffle"), "--redis", f"redis://{HOST}:{port}"],
               ["redis-cli", "-h", HOST, "-p", str(port)])


def write_other_forms(table: Path, commands: Path) -> None:
    """The users as CSV, and as the HSET commands that store each one's JSON under its id."""
    with USERS.path.open("rb") as lines, table.open("w", encoding="utf-8", newline="") as rows, \
            commands.open("wb") as protocol:
        writer = csv.DictWriter(rows, USERS.fields)
        writer.writeheader()
        for line in map(bytes.strip, lines):
            record = json.loads(line)
            writer.writerow(record | {"tags": ",".join(record["tags"])})
            words = [b"HSET", b"users", b"%d" % record["id"], line]
            protocol.write(b"*4\r\n" + b"".join(b"$%d\r\n%s\r\n" % (len(w), w) for w in words))


def measure_speed(build: Path, folder: Path) -> Iterator[Ratio]:
    table, commands = folder / "users.csv", folder / "users.resp"
    write_other_forms(table, commands)
    with fresh_redis(build) as (_, redis_cli), commands.open("rb") as protocol:
        hset = seconds_to_run([*redis_cli, "--pipe"], stdin=protocol)

    schema = ["--schema", to_json({"id": "id", "fields": USERS.fields})]
    ways: dict[str, list[str]] = {"with a schema": schema, "inferred": []}
    for way, options in ways.items():
        with fresh_redis(build) as (riffle, _):
            from_csv = seconds_to_run([*riffle, "import", "users", str(table), *options])
        with fresh_redis(build) as (riffle, _):
            from_json = seconds_to_run([*riffle, "import", "users", str(USERS.path), *options])
            yield Ratio(f"import {way}, to pipelined HSET", from_json, hset, "s", 3)
            yield Ratio(f"import of CSV {way}, to JSON Lines", from_csv, from_json, "s", 1.3)
            for form in ("jsonl", "csv") if options else ():
                export = seconds_to_run([*riffle, "export", "users", "--format", form])
                yield Ratio(f"export as {form}, to import", export, from_json, "s", 1)


def measure_start(build: Path) -> Ratio:
    schema = to_json({"id": "id", "fields": USERS.fields, "views": [{"sort": "-score"}]})
    with fresh_redis(build) as (riffle, redis_cli), USERS.path.open("rb") as lines:
        seconds_to_run([*riffle, "import", "users", "-", "--schema", schema],
                       input=b"".join(islice(lines, 100_000)))
        pairs = [(seconds_to_run([*riffle, "query", "users", "--sort", "-score"]),
                  seconds_to_run([*redis_cli, "PING"])) for _ in range(101)]
    query, ping = (1000 * statistics.median(times) for times in zip(*pairs))
    return Ratio("riffle query on a view, to redis-cli PING", query, ping, "ms", 3)


def import_megabytes(build: Path, folder: Path, rows: int) -> float:
    """The peak for a JSON array of small records, with inference."""
    path = folder / "array.json"
    with path.open("w") as array:
        array.write('[{"id":0}')
        array.writelines(f',{{"id":{number}}}' for number in range(1, rows))
        array.write("]")
    with fresh_redis(build) as (riffle, _):
        importer = subprocess.Popen([*riffle, "import", "ids", str(path)],
                                    stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(importer.pid, 0)
        if status != 0:
            raise RuntimeError("the import failed")
    return int(usage.ru_maxrss) * 1024 / 1e6


def measure_memory(build: Path, folder: Path, rows: int) -> Ratio:
    allowed = import_megabytes(build, folder, rows) + 9 * rows * BYTES_FOR_DISTINCT_ID / 1e6
    return Ratio("importer's memory at ten times the rows, to that before plus 8 bytes an id",
                 import_megabytes(build, folder, 10 * rows), allowed, "MB", 1.1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="holds riffle")
    parser.add_argument("--output", type=Path, default=ROOT / "build/workload",
                        help="for the generated table")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    USERS.write(arguments.rows, arguments.output)

    # Memory comes first: a child's peak starts from its parent's.
    with scratch() as folder:
        ratios = [measure_memory(arguments.build, folder, arguments.rows),
                  *measure_speed(arguments.build, folder), measure_start(arguments.build)]
    print("| Measure | Riffle | Reference | Ratio | Target | |\n|---|---|---|---|---|---|")
    print("\n".join(map(str, ratios)))
    return 0 if all(ratio.is_met() for ratio in ratios) else 1


if __name__ == "__main__":
    sys.exit(main())
