"""Writes to the users table over HTTP, and queries while another process makes them."""

import random
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from itertools import cycle

from query import Record, Table, to_json
from servers import Http
from systems.riffle_client import RiffleClient
from timing import Ask, Recorder, timed

RECORDS = "/v1/collections/users/records"
WRITES_PER_SECOND = 1000
SECONDS = 24


def replacement(r: random.Random, sample: list[Record], rows: int) -> bytes:
    return to_json(r.choice(sample) | {"id": r.randint(1, rows)}).encode()


def measure_bulk_writes(client: RiffleClient, users: Table, recorder: Recorder) -> None:
    r = random.Random(6)
    times = []
    for _ in range(21):
        body = b"\n".join(replacement(r, users.sample, users.rows) for _ in range(1000))
        sent = time.perf_counter()
        client.http("POST", RECORDS, body)
        times.append(1000 * (time.perf_counter() - sent))
    recorder.note("riffle", "bulk_write_ms", statistics.median(times))


def write_steadily(port: int, sample: list[Record], rows: int) -> list[float]:
    """Replaces random records, one for each request. Returns the milliseconds that each took."""
    r = random.Random(5)
    bodies = [replacement(r, sample, rows) for _ in range(WRITES_PER_SECOND * SECONDS)]
    times = []
    with closing(Http(port)) as http:
        start = time.perf_counter()
        for number, body in enumerate(bodies):
            time.sleep(max(0.0, start + number / WRITES_PER_SECOND - time.perf_counter()))
            sent = time.perf_counter()
            if sent - start > SECONDS:
                break
            http("POST", RECORDS, body)
            times.append(1000 * (time.perf_counter() - sent))
    return times


def time_classes(asks: dict[str, list[Ask]], seconds: float) -> dict[str, list[float]]:
    """Gives each class an equal share of the time."""
    times: dict[str, list[float]] = {name: [] for name in asks}
    for name, group in asks.items():
        deadline = time.monotonic() + seconds / len(asks)
        for ask in cycle(group):
            times[name].append(timed(ask)[0])
            if time.monotonic() > deadline:
                break
    return times


def measure_during_writes(client: RiffleClient, port: int, users: Table, workload: list[str],
                          recorder: Recorder) -> None:
    asks = {name: [client.prepare(query) for query in queries]
            for name, queries in users.queries(200, recorder.seed + 2000).items()}
    mixes = {"workload": {name: asks.pop(name) for name in workload}, "shapes": asks}
    with ProcessPoolExecutor(1) as pool:
        pool.submit(int).result()  # Forking slows this process for a while, so it comes first.
        quiet = {name: time_classes(mix, SECONDS / 3) for name, mix in mixes.items()}
        writer = pool.submit(write_steadily, port, users.sample, users.rows)
        time.sleep(SECONDS / 5)
        busy = {name: time_classes(mix, SECONDS / 3) for name, mix in mixes.items()}
        writes = writer.result()
    recorder.note("riffle", "writes_per_s", len(writes) / SECONDS)
    recorder.note("riffle", "single_write_ms", statistics.median(writes))
    for mix in mixes:
        recorder.note("riffle", f"{mix}_during_writes_x", statistics.geometric_mean(
            statistics.median(busy[mix][name]) / statistics.median(quiet[mix][name])
            for name in mixes[mix]))
    for state, times in (("quiet", quiet), ("during_writes", busy)):
        pooled = [one for group in times["workload"].values() for one in group]
        recorder.note("riffle", f"p99_{state}_ms", statistics.quantiles(pooled, n=100)[-1])
