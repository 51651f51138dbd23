"""The same queries through the library, on each source of answers, and through the program."""

import statistics
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from query import Query, Table
from servers import seconds_to_run
from systems.riffle_client import body_of, render
from timing import QUERIES_PER_CLASS, Recorder

SLOW_QUERIES_PER_CLASS = 3  # Each costs a scan.


@contextmanager
def library(build: Path, url: str, table: Table,
            source: str) -> Iterator[Callable[[Query], tuple[float, int]]]:
    """Yields a function from a query to its milliseconds and its total."""
    with subprocess.Popen([build / "bench/time_queries", url, table.name, source],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        def ask(query: Query) -> tuple[float, int]:
            assert process.stdin and process.stdout
            process.stdin.write(body_of(query, offset=query.offset) + b"\n")
            milliseconds, total = process.stdout.readline().split()
            return float(milliseconds), int(total)

        yield ask


def measure_interfaces(build: Path, url: str, table: Table, names: list[str],
                       recorder: Recorder) -> None:
    groups = table.queries(QUERIES_PER_CLASS, recorder.seed)
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    totals: dict[tuple[str, int], int] = {}
    for source in ("index", "scan", "result-set"):
        count = QUERIES_PER_CLASS if source == "index" else SLOW_QUERIES_PER_CLASS
        with library(build, url, table, source) as ask:
            for name in names:
                for number, query in enumerate(groups[name][:count]):
                    milliseconds, total = ask(query)
                    if totals.setdefault((name, number), total) != total:
                        recorder.results.disagreements.append(f"{name} query {number}: {source}")
                    times[source, name].append(milliseconds)
                    if source == "result-set":
                        times["program", name].append(1000 * seconds_to_run([
                            str(build / "riffle"), "--redis", url, "query", table.name,
                            render(query.tree) if query.tree else "", f"--sort={query.sort}",
                            f"--offset={query.offset}"]))
    for (way, name), measured in times.items():
        recorder.note_median(f"riffle_{way}", f"{table.name}.{name}", statistics.median(measured))
