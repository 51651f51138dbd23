"""Riffle's results as ratios, and the targets that they must meet."""

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tables.public import PUBLIC_TABLES
from tables.users import WORKLOAD
from timing import Results

PEERS = {"postgres": "PostgreSQL", "duckdb": "DuckDB", "opensearch": "OpenSearch"}
WORKLOAD_LABELS = [f"users.{name}" for name in WORKLOAD]
SMALL_TABLES = tuple(f"{table.name}." for table in PUBLIC_TABLES)


@dataclass
class Target:
    measure: str
    bound: float
    is_least: bool
    figure: float | None  # None if this run lacks a system that it needs.

    def is_missed(self) -> bool:
        if self.figure is None:
            return False
        return self.figure < self.bound if self.is_least else self.figure > self.bound


def fastest_peer(results: Results, label: str) -> tuple[float, str]:
    """Raises ValueError if no peer was timed."""
    return min((results.medians[peer][label], name) for peer, name in PEERS.items()
               if label in results.medians.get(peer, {}))


def leads(results: Results, labels: Iterable[str]) -> list[float]:
    return [fastest_peer(results, label)[0] / results.medians["riffle"][label] for label in labels]


def targets(results: Results) -> list[Target]:
    medians, ours = results.medians, results.figures.get("riffle", {})
    cluster = results.figures.get("riffle_cluster", {})
    others = [label for label in medians.get("riffle", {})
              if label not in WORKLOAD_LABELS and not label.startswith(SMALL_TABLES)]

    def target(measure: str, bound: float, is_least: bool, compute: Callable[[], float]) -> Target:
        try:
            return Target(measure, bound, is_least, compute())
        except (KeyError, ValueError):
            return Target(measure, bound, is_least, None)

    def at_most(measure: str, bound: float, name: str) -> Target:
        return Target(measure, bound, False, ours.get(name))

    return [
        target("The 13 classes: lead over the fastest peer, geometric mean", 30, True,
               lambda: statistics.geometric_mean(leads(results, WORKLOAD_LABELS))),
        target("The 13 classes: least lead", 3, True, lambda: min(leads(results, WORKLOAD_LABELS))),
        target("The 13 classes: slowest, against the floor", 3, False,
               lambda: max(map(medians["riffle"].__getitem__, WORKLOAD_LABELS)) / ours["floor_ms"]),
        target("Other data and shapes: lead, geometric mean", 15, True,
               lambda: statistics.geometric_mean(leads(results, others))),
        target("Other data and shapes: least lead", 1, True, lambda: min(leads(results, others))),
        at_most("The 13 classes during writes, against quiet", 1.5, "workload_during_writes_x"),
        at_most("Other shapes during writes, against quiet", 1.5, "shapes_during_writes_x"),
        at_most("Three facets, against none", 2, "three_facets_x"),
        at_most("`around`, against the same page by number", 2, "around_x"),
        target("Redis engine on a new filter: least lead over the recipe", 2, True,
               lambda: min(time / medians["riffle_redis"][label]
                           for label, time in medians["recipe"].items())),
        target("Import, against plain pipelined `HSET`", 3, False,
               lambda: ours["users.import_s"] / results.figures["recipe"]["plain_hset_s"]),
        target("Import and index, against PostgreSQL's load", 0.5, False,
               lambda: (ours["users.import_s"] + ours["users.start_s"])
               / results.figures["postgres"]["users.load_s"]),
        target("Export, against import", 1, False,
               lambda: ours["users.export_s"] / ours["users.import_s"]),
        at_most("Memory in Redis, MB", 600, "users.redis_mb"),
        at_most("Memory in the server, MB", 550, "users.server_mb"),
        target("One `riffle query` process on a view, against `redis-cli PING`", 3, False,
               lambda: ours["process_query_ms"] / ours["process_ping_ms"]),
        target("Three-node Cluster: slowest of the 13 classes, against one node", 2, False,
               lambda: max(medians["riffle_cluster"][label] / medians["riffle"][label]
                           for label in WORKLOAD_LABELS)),
        Target("Cluster: round trips of the local engine", 1, False, cluster.get("local_trips")),
        Target("Cluster: round trips of a result set's first or cursor page", 2, False,
               cluster.get("early_page_trips")),
        Target("Cluster: round trips of its deep pages, at most", 6, False,
               cluster.get("deep_page_trips")),
        Target("Cluster: right answer after a restarted node is back, s", 1, False,
               cluster.get("recovery_s")),
    ]
