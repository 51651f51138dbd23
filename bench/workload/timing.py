"""Timing queries, and keeping what was measured."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from query import Answer, Query, Table

Ask = Callable[[], Answer]
Prepare = Callable[[Query], Ask]  # Renders a query, which is not timed.
Item = TypeVar("Item")

QUERIES_PER_CLASS = 61
SECONDS_PER_CLASS = 1.0  # After which three queries are enough.


@dataclass
class Results:
    rows: dict[str, int] = field(default_factory=dict)  # By table.

    # Median milliseconds, by system and then by "table.class".
    medians: dict[str, dict[str, float]] = field(default_factory=dict)

    # What is no query, by system and then by a name that ends in its unit.
    figures: dict[str, dict[str, float]] = field(default_factory=dict)

    compared_answers: int = 0
    disagreements: list[str] = field(default_factory=list)


def batches(items: Iterator[Item], size: int) -> Iterator[list[Item]]:
    return iter(lambda: list(islice(items, size)), [])


def timed(ask: Ask) -> tuple[float, Answer]:
    start = time.perf_counter()
    answer = ask()
    return 1000 * (time.perf_counter() - start), answer


def time_class(prepare: Prepare, queries: list[Query], least: int) -> list[tuple[float, Answer]]:
    asks = [prepare(query) for query in queries]
    deadline = time.monotonic() + SECONDS_PER_CLASS
    outcomes: list[tuple[float, Answer]] = []
    for ask in asks:
        outcomes.append(timed(ask))
        if len(outcomes) >= least and time.monotonic() > deadline:
            break
    return outcomes


class Recorder:
    """Asks every system the same queries, and holds each answer against the first one given."""

    def __init__(self, results: Results, seed: int) -> None:
        self.results = results
        self.seed = seed
        self.first_answers: dict[tuple[str, int], tuple[str, Answer]] = {}

    def note(self, system: str, name: str, figure: float) -> None:
        print(f"{system:13} {name:32} {figure:10.3f}", flush=True)
        self.results.figures.setdefault(system, {})[name] = figure

    def note_median(self, system: str, label: str, milliseconds: float) -> None:
        print(f"{system:13} {label:32} {milliseconds:10.3f} ms", flush=True)
        self.results.medians.setdefault(system, {})[label] = milliseconds

    def time_classes(self, system: str, table: Table, prepare: Prepare,
                     only: tuple[str, ...] = ()) -> None:
        groups = {name: queries
                  for name, queries in table.queries(QUERIES_PER_CLASS, self.seed).items()
                  if not only or name in only}

        # A cache of answers must not be what is timed. Some classes have few queries to draw.
        warming = table.queries(QUERIES_PER_CLASS // 2, self.seed + 1000)
        for name, queries in groups.items():
            time_class(prepare, [query for query in warming[name] if query not in queries], 1)
        for name, queries in groups.items():
            distinct = [query for at, query in enumerate(queries) if query not in queries[:at]]
            outcomes = time_class(prepare, distinct, 3)
            label = f"{table.name}.{name}"
            self.note_median(system, label, statistics.median(spent for spent, _ in outcomes))
            for number, (_, answer) in enumerate(outcomes):
                self.compare(system, label, number, answer)

    def compare(self, system: str, label: str, number: int, answer: Answer) -> None:
        first, expected = self.first_answers.setdefault((label, number), (system, answer))
        if first != system:
            self.results.compared_answers += 1
            if not answer.agrees_with(expected):
                self.results.disagreements.append(f"{label} query {number}: {system} and {first}")
