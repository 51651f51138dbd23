"""Riffle on a three-node Cluster: its speed, its round trips, and its recovery from a restart."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import redis

from query import Query
from servers import HOST, free_port, scratch, server, wait_until
from systems.riffle import Riffle
from systems.riffle_client import RiffleClient
from tables.users import USERS, WORKLOAD
from timing import Recorder

SYSTEM = "riffle_cluster"
NODES = 3
SLOTS = 16384


class Node:
    """A Cluster node that runs until `stack` closes."""

    def __init__(self, stack: ExitStack) -> None:
        self.port, self.bus_port = free_port(), free_port()
        self.folder = stack.enter_context(scratch())
        self.client = stack.enter_context(redis.Redis(HOST, self.port))
        self.running = stack.enter_context(ExitStack())
        self.start()

    def start(self) -> None:
        command = ["redis-server", "--bind", HOST, "--port", str(self.port), "--save", "",
                   "--cluster-enabled", "yes", "--cluster-port", str(self.bus_port)]
        self.running.enter_context(server(command, self.port, cwd=self.folder))

    def save_and_stop(self) -> None:
        self.client.save()
        self.client.connection_pool.disconnect()
        self.running.close()

    def serves(self) -> bool:
        return not self.client.info("persistence")["loading"] and (
            self.client.cluster("INFO")["cluster_state"] == "ok")


def start_cluster(stack: ExitStack) -> list[Node]:
    nodes = [Node(stack) for _ in range(NODES)]
    for number, node in enumerate(nodes):
        node.client.cluster("ADDSLOTS",
                            *range(number * SLOTS // NODES, (number + 1) * SLOTS // NODES))
        node.client.cluster("MEET", HOST, nodes[0].port, nodes[0].bus_port)
    wait_until("the Cluster", lambda: all(node.serves() for node in nodes))
    return nodes


def round_trips(client: RiffleClient, query: Query, **paging: object) -> int:
    return int(client.request(query, explain=True, **paging)()["explain"]["round_trips"])


def measure_result_set(client: RiffleClient, recorder: Recorder) -> None:
    """Each page is a new one, so that none comes from the page cache."""
    query = Query(["=", "active", True], "-score")
    first = client.request(query)()
    limits = count(21)

    def is_built() -> bool:
        page = client.request(query, explain=True, limit=next(limits))()
        return bool(page["explain"]["source"] == "result set")

    wait_until("the result set", is_built)
    recorder.note(SYSTEM, "early_page_trips", max(
        round_trips(client, query, limit=19),
        round_trips(client, query, after=first["end_cursor"])))
    recorder.note(SYSTEM, "deep_page_trips", max(
        round_trips(client, query, offset=first["total"] * part // 50) for part in range(1, 50)))


def seconds_to_recover(client: RiffleClient, node: Node) -> float:
    """From the node's serving again, to the right answer to a query asked while it was down."""
    ask = client.prepare(Query(None, "-score"))
    expected = ask()

    def time_of_answer() -> float:
        if not ask().agrees_with(expected):
            raise RuntimeError("the answer changed with the restart")
        return time.monotonic()

    node.save_and_stop()
    with ThreadPoolExecutor() as pool:
        answered = pool.submit(time_of_answer)
        node.start()
        wait_until("the node", node.serves)
        back = time.monotonic()
        return max(0.0, answered.result() - back)


def measure_riffle_cluster(build: Path, recorder: Recorder) -> None:
    with ExitStack() as stack:
        nodes = start_cluster(stack)
        riffle = Riffle(build, nodes[0].port, USERS, recorder)
        riffle.import_table(USERS.name, USERS.path)
        with riffle.serve("local") as (client, _, _):
            recorder.time_classes(SYSTEM, USERS, client.prepare, tuple(WORKLOAD))
            recorder.note(SYSTEM, "local_trips", round_trips(client, Query(None, "-score")))
            recorder.note(SYSTEM, "recovery_s", seconds_to_recover(client, nodes[1]))
        with riffle.serve("redis") as (client, _, _):
            measure_result_set(client, recorder)
