"""Time the program's import and export against plain Redis, and check the targets.

Exits 1 if a target is missed.
"""

import csv
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from arguments import common_parser
from query import to_json
from report import deliver, number, table
from servers import HOST, redis_server, scratch, seconds_to_run
from systems.plain import seconds_for_plain_writes
from tables.users import USERS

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

    def cells(self) -> list[str]:
        return [self.name, *(f"{number(one)} {self.unit}" for one in (self.figure, self.reference)),
                number(self.figure / self.reference), f"≤ {self.most:g}",
                "yes" if self.is_met() else "**no**"]


@contextmanager
def fresh_redis(build: Path) -> Iterator[list[str]]:
    """Yields the first words of a riffle command."""
    with redis_server() as port:
        yield [str(build / "riffle"), "--redis", f"redis://{HOST}:{port}"]


def write_csv(sheet: Path) -> None:
    with USERS.path.open("rb") as lines, sheet.open("w", encoding="utf-8", newline="") as rows:
        writer = csv.DictWriter(rows, USERS.fields)
        writer.writeheader()
        for record in map(json.loads, lines):
            writer.writerow(record | {"tags": ",".join(record["tags"])})


def measure_speed(build: Path, folder: Path) -> Iterator[Ratio]:
    sheet = folder / "users.csv"
    write_csv(sheet)
    with redis_server() as port:
        hset = seconds_for_plain_writes(USERS, port)

    schema = ["--schema", to_json({"id": "id", "fields": USERS.fields})]
    ways: dict[str, list[str]] = {"with a schema": schema, "inferred": []}
    for way, options in ways.items():
        with fresh_redis(build) as riffle:
            from_csv = seconds_to_run([*riffle, "import", "users", str(sheet), *options])
        with fresh_redis(build) as riffle:
            from_json = seconds_to_run([*riffle, "import", "users", str(USERS.path), *options])
            yield Ratio(f"Import {way}, against pipelined HSET", from_json, hset, "s", 3)
            yield Ratio(f"Import of CSV {way}, against JSON Lines", from_csv, from_json, "s", 1.3)
            for form in ("jsonl", "csv") if options else ():
                export = seconds_to_run([*riffle, "export", "users", "--format", form])
                yield Ratio(f"Export as {form}, against import", export, from_json, "s", 1)


def import_megabytes(build: Path, folder: Path, rows: int) -> float:
    """The peak for a JSON array of small records, with inference."""
    path = folder / "array.json"
    with path.open("w") as array:
        array.write('[{"id":0}')
        array.writelines(f',{{"id":{row}}}' for row in range(1, rows))
        array.write("]")
    with fresh_redis(build) as riffle:
        importer = subprocess.Popen([*riffle, "import", "ids", str(path)],
                                    stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(importer.pid, 0)
        if status != 0:
            raise RuntimeError("the import failed")
    return int(usage.ru_maxrss) * 1024 / 1e6


def measure_memory(build: Path, folder: Path, rows: int) -> Ratio:
    allowed = import_megabytes(build, folder, rows) + 9 * rows * BYTES_FOR_DISTINCT_ID / 1e6
    return Ratio("Importer's memory at ten times the rows, against that before plus 8 bytes an id",
                 import_megabytes(build, folder, 10 * rows), allowed, "MB", 1.1)


def main() -> int:
    arguments = common_parser(__doc__).parse_args()
    USERS.write(arguments.rows, arguments.output)

    # Memory comes first: a child's peak starts from its parent's.
    with scratch() as folder:
        ratios = [measure_memory(arguments.build, folder, arguments.rows),
                  *measure_speed(arguments.build, folder)]
    header = ["Measure", "Riffle", "Reference", "Ratio", "Target", "Met"]
    deliver("transfer.py", table("Files", header, [ratio.cells() for ratio in ratios]),
            arguments.publish)
    return 0 if all(ratio.is_met() for ratio in ratios) else 1


if __name__ == "__main__":
    sys.exit(main())
