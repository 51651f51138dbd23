"""Real tables, read from the folder of test data beside the repository."""

import csv
import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from query import Draw, Query, Record, Table

DATA = Path(__file__).resolve().parents[4] / "shared" / "data"


def read(name: str) -> Iterator[tuple[int, dict[str, str]]]:
    with (DATA / name).open(encoding="utf-8", newline="") as lines:
        yield from enumerate(csv.DictReader(lines))


def read_json(name: str) -> list[Record]:
    return list(json.loads((DATA / name).read_bytes()))


def places(name: str, _rows: int) -> Iterator[Record]:
    for _, row in read(name):
        yield {"id": int(row["code"]), "name": row["name"], "province": int(row["provinceCode"])}


def place_classes(r: random.Random, table: Table) -> dict[str, Draw]:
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


def poems(_rows: int) -> Iterator[Record]:
    for poem in read_json("tang-poems-300.json"):
        yield {"id": poem["id"], "body": "".join(poem["paragraphs"]), "rank": len(poem["tags"])}


def comments(_rows: int) -> Iterator[Record]:
    for comment in read_json("comments.json"):
        yield {"id": str(comment["id"]), "body": comment["body"], "rank": comment["likes"]}


def goods(_rows: int) -> Iterator[Record]:
    for product in read_json("products.json"):
        yield {"id": product["sku"], "body": product["description"], "rank": product["stock"]}


def text_classes(r: random.Random, table: Table) -> dict[str, Draw]:
    return {"excerpt": lambda: Query(
        ["CONTAINS", "body", r.choice(table.sample)["body"][:r.randint(2, 4)]], "-rank")}


PUBLIC_TABLES = [
    *(Table(name, {"id": "int", "name": "text", "province": "int"},
            partial(places, f"china-{name}.csv"), place_classes,
            ["(name, id)", "(province, name, id)", "USING gin (name gin_trgm_ops)"])
      for name in ("streets", "areas")),
    Table("birdstrikes",
          {"id": "int", "airport": "text", "state": "keyword", "species": "keyword", "cost": "int",
           "day": "timestamp"},
          strikes, strike_classes,
          ['(cost DESC, "day", id)', '(state, "day", id)', "USING gin (airport gin_trgm_ops)"]),
    *(Table(generate.__name__, {"id": "keyword", "body": "text", "rank": "int"}, generate,
            text_classes, ["(rank, id)", "USING gin (body gin_trgm_ops)"])
      for generate in (poems, comments, goods)),
]
