"""Log lines, in time order."""

import random
from collections.abc import Iterator

from query import Draw, Query, Record, Table
from tables.drawing import SPAN, START, SYLLABLES, days, iso, skewed

LEVELS = ["info"] * 80 + ["debug"] * 14 + ["warning"] * 5 + ["error"]
SERVICES = [f"{syllable}-api" for syllable in SYLLABLES]
EVENTS = ["request served", "cache miss", "token renewed", "job queued", "retrying upload",
          "slow query", "connection reset", "quota exceeded", "upstream timeout", "disk full"]


def generate(count: int) -> Iterator[Record]:
    r = random.Random(3)
    for number in range(count):
        yield {
            "id": number,
            "at": iso(START + number * SPAN // count),
            "level": r.choice(LEVELS),
            "service": skewed(r, SERVICES)[0],
            "message": f"{skewed(r, EVENTS)[0]} for user {r.randrange(200_000)}",
        }


def classes(r: random.Random, table: Table) -> dict[str, Draw]:
    return {
        "service_errors": lambda: Query(
            ["AND", ["IN", "level", "warning", "error"], ["=", "service", r.choice(SERVICES)]],
            "-at"),
        "phrase_in_period": lambda: Query(
            ["AND", ["CONTAINS", "message", r.choice(EVENTS)], days(r, "at", 60)], "-at"),
        "one_user": lambda: Query(["ENDS WITH", "message", f"user {r.randrange(200_000)}"], "-at"),
        "period_facets": lambda: Query(days(r, "at", 180), "at", facets=("level", "service")),
    }


LOGS = Table(
    "logs",
    {"id": "int", "at": "timestamp", "level": "keyword", "service": "keyword", "message": "text"},
    generate, classes,
    ['("at", id)', '(service, level, "at")', "USING gin (message gin_trgm_ops)"])
