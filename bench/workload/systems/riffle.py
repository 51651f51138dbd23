"""Riffle's program and HTTP service, and the floor."""

import re
import statistics
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import redis

from query import Query, Table, to_json
from servers import (HOST, Http, free_port, redis_server, scratch, seconds_to_run, server,
                     wait_until)
from systems.interfaces import measure_interfaces
from systems.recipe import RECIPE_CLASSES
from systems.riffle_client import RiffleClient
from systems.writes import measure_bulk_writes, measure_during_writes
from tables.users import USERS, WORKLOAD
from timing import Ask, Recorder, timed


def median_time(asks: list[Ask]) -> float:
    return statistics.median(timed(ask)[0] for ask in asks)


class Riffle:
    """One table in a Redis of its own."""

    def __init__(self, build: Path, redis_port: int, table: Table, recorder: Recorder) -> None:
        self.build = build
        self.redis_port = redis_port
        self.table = table
        self.recorder = recorder
        self.url = f"redis://{HOST}:{redis_port}"
        self.program = [str(build / "riffle"), "--redis", self.url]

    def note(self, name: str, figure: float) -> None:
        self.recorder.note("riffle", f"{self.table.name}.{name}", figure)

    def import_table(self, name: str, path: Path, **schema: object) -> float:
        with scratch() as folder:
            (folder / "schema").write_text(
                to_json({"id": "id", "fields": self.table.fields} | schema))
            return seconds_to_run(
                [*self.program, "import", name, str(path), "--schema", str(folder / "schema")])

    @contextmanager
    def serve(self, engine: str) -> Iterator[tuple[RiffleClient, int, int]]:
        """Yields a client, the port and the process's id."""
        port = free_port()
        command = [*self.program, "serve", "--listen", f"{HOST}:{port}", "--engine", engine]
        with server(command, port) as process, closing(Http(port)) as http:
            wait_until("Riffle", lambda: http.exchange("GET", "/ready")[0] == 200)
            yield RiffleClient(http, self.table), port, process

    def measure(self) -> None:
        self.measure_import()
        if self.table is USERS:
            self.measure_export_and_scans()
            self.measure_process_on_view()
        with self.measure_local_engine() as (client, port):
            if self.table is USERS:
                self.measure_floor(client)
                self.measure_facets_and_around(client)
                measure_during_writes(client, port, self.table, WORKLOAD, self.recorder)
                measure_bulk_writes(client, self.table, self.recorder)
        if self.table is USERS:
            measure_interfaces(self.build, self.url, self.table, WORKLOAD, self.recorder)

    def measure_import(self) -> None:
        self.note("import_s", self.import_table(self.table.name, self.table.path))
        with redis.Redis(HOST, self.redis_port) as client:
            self.note("redis_mb", client.info()["used_memory"] / 1e6)

    @contextmanager
    def measure_local_engine(self) -> Iterator[tuple[RiffleClient, int]]:
        """Then yields a client and the port, while the server still runs."""
        start = time.monotonic()
        with self.serve("local") as (client, port, process):
            self.note("start_s", time.monotonic() - start)
            self.recorder.time_classes("riffle", self.table, client.prepare)
            status = Path(f"/proc/{process}/status").read_text()
            for name, label in (("server_mb", "VmRSS"), ("server_peak_mb", "VmHWM")):
                self.note(name, int(re.findall(label + r":\s*(\d+)", status)[0]) * 1024 / 1e6)
            yield client, port

    def measure_floor(self, client: RiffleClient) -> None:
        query = Query(None, "-score")
        port = free_port()
        with scratch() as folder:
            (folder / "page").write_text(to_json(client.request(query)()), encoding="utf-8")
            command = [str(self.build / "bench/floor"), str(port), str(self.redis_port),
                       str(folder / "page")]
            with server(command, port), closing(Http(port)) as http:
                ask = RiffleClient(http, self.table).prepare(query)
                self.recorder.note("riffle", "floor_ms", median_time([ask] * 5000))

    def measure_facets_and_around(self, client: RiffleClient) -> None:
        groups = self.table.queries(41, self.recorder.seed + 3000)
        facets, around = [], []
        for name in WORKLOAD:
            queries = [replace(query, offset=query.offset // query.limit * query.limit)
                       for query in groups[name]]
            pages = [timed(client.prepare(query)) for query in queries]
            plain = statistics.median(milliseconds for milliseconds, _ in pages)
            facets.append(median_time([
                client.prepare(replace(query, facets=("city", "gender", "tags")))
                for query in queries]) / plain)
            around.append(median_time([
                client.prepare(query, around=page.ids[-1])
                for query, (_, page) in zip(queries, pages) if page.ids]) / plain)
        self.recorder.note("riffle", "three_facets_x", statistics.geometric_mean(facets))
        self.recorder.note("riffle", "three_facets_worst_x", max(facets))
        self.recorder.note("riffle", "around_x", statistics.geometric_mean(around))

    def measure_export_and_scans(self) -> None:
        self.note("export_s", seconds_to_run([*self.program, "export", self.table.name]))
        with self.serve("redis") as (client, _, _):
            self.recorder.time_classes("riffle_redis", self.table, client.prepare, RECIPE_CLASSES)

    def measure_process_on_view(self) -> None:
        with scratch() as folder:
            (folder / "sample.jsonl").write_text(
                "\n".join(map(to_json, self.table.sample)), encoding="utf-8")
            self.import_table("viewed", folder / "sample.jsonl", views=[{"sort": "-score"}])
        for name, command in (
                ("process_query_ms", [*self.program, "query", "viewed", "--sort=-score"]),
                ("process_ping_ms", ["redis-cli", "-h", HOST, "-p", str(self.redis_port), "PING"])):
            seconds = statistics.median(seconds_to_run(command) for _ in range(41))
            self.recorder.note("riffle", name, 1000 * seconds)


def measure_riffle(build: Path, tables: list[Table], recorder: Recorder) -> None:
    for table in tables:
        with redis_server() as port:
            Riffle(build, port, table, recorder).measure()
