"""Two real tables, read from the folder of test data beside the repository."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

from query import Draw, Query, Record, Table

DATA = Path(__file__).resolve().parents[4] / "shared" / "data"


def read(name: str) -> Iterator[tuple[int, dict[str, str]]]:
    with (DATA / name).open(encoding="utf-8", newline="") as lines:
        yield from enumerate(csv.DictReader(lines))


def streets(_rows: int) -> Iterator[Record]:
    for _, row in read("china-streets.csv"):
        yield {"id": int(row["code"]), "name": row["name"], "province": int(row["provinceCode"])}


def street_classes(r: random.Random, table: Table) -> dict[str, Draw]:
    return {
        "one_character": lambda: Query(
            ["CONTAINS", "name", r.choice(table.sample)["name"][0]], "name"),
        "province": lambda: Query(
            ["=", "province", r.choice(table.sample)["province"]], "name", 20 * r.randrange(5)),
    }


def strikes(_rows: int) -> Iterator[Record]:
    for number, row in read("birdstrikes.csv"):
        yield {"id": number, "airport": row["Airport Name"], "state": row["Origin State"],
               "species": row["Wildlife Species"], "cost": int(row["Cost Total $"]),
               "day": row["Flight Date"] + "T00:00:00Z"}


def strike_classes(r: random.Random, table: Table) -> dict[str, Draw]:
    return {
        "airport": lambda: Query(
            ["CONTAINS", "airport", r.choice(table.sample)["airport"][:4]], "-cost,day"),
        "state_facet": lambda: Query(
            ["=", "state", r.choice(table.sample)["state"]], "-day", facets=("species",)),
    }


STREETS = Table(
    "streets", {"id": "int", "name": "text", "province": "int"}, streets, street_classes,
    ["(name, id)", "(province, name, id)", "USING gin (name gin_trgm_ops)"])

BIRDSTRIKES = Table(
    "birdstrikes",
    {"id": "int", "airport": "text", "state": "keyword", "species": "keyword", "cost": "int",
     "day": "timestamp"},
    strikes, strike_classes,
    ['(cost DESC, "day", id)', '(state, "day", id)', "USING gin (airport gin_trgm_ops)"])
