"""What the benchmark asks, in a form from which each system's own query is rendered."""

import json
import random
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Tree = list[Any]  # ["AND" | "OR", *trees], ["NOT", tree] or [operator, field, *values]

WILDCARDS = {"STARTS WITH": "{}*", "ENDS WITH": "*{}", "CONTAINS": "*{}*", "GLOB": "{}"}


@dataclass
class Query:
    """A page of records with the exact total."""

    tree: Tree | None
    sort: str
    offset: int = 0
    limit: int = 20
    after: Record | None = None  # A match, after which the page starts.
    facets: tuple[str, ...] = ()

    def sort_keys(self) -> list[tuple[str, bool]]:
        """Each field and whether it descends, ending with the id in the direction of the last."""
        keys = [(key.lstrip("-"), key.startswith("-")) for key in self.sort.split(",")]
        return [*keys, ("id", keys[-1][1])]


@dataclass
class Answer:
    total: int
    ids: list[Any] | None  # None if the system does not order ties by id.
    facet_counts: list[list[int]] = field(default_factory=list)

    def agrees_with(self, other: "Answer") -> bool:
        same_ids = self.ids is None or other.ids is None or self.ids == other.ids
        return same_ids and (self.total, self.facet_counts) == (other.total, other.facet_counts)


Draw = Callable[[], Query]


@dataclass
class Table:
    """A data set, its kinds of query, and the indexes that an expert would give PostgreSQL."""

    name: str
    fields: dict[str, str]
    generate: Callable[[int], Iterator[Record]]
    classes: Callable[[random.Random, "Table"], dict[str, Draw]]
    indexes: list[str]
    optional_fields: tuple[str, ...] = ()
    untimed_indexes: list[str] = field(default_factory=list)  # For classes beyond the workload's.
    rows: int = 0
    path: Path = Path()  # Of its JSON Lines.
    sample: list[Record] = field(default_factory=list)  # Up to 2,000, from all over the table.

    def write(self, rows: int, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"{self.name}-{rows}.jsonl"
        if not self.path.exists():
            draft = self.path.with_suffix(".draft")
            with draft.open("w", encoding="utf-8") as out:
                out.writelines(to_json(record) + "\n" for record in self.generate(rows))
            draft.rename(self.path)
        with self.path.open("rb") as lines:
            self.rows = sum(1 for _ in lines)
            lines.seek(0)
            self.sample = list(map(json.loads, islice(lines, 0, None, self.rows // 2000 + 1)))

    def queries(self, count: int, seed: int) -> dict[str, list[Query]]:
        classes = self.classes(random.Random(seed), self)
        return {name: [draw() for _ in range(count)] for name, draw in classes.items()}

    def comparable(self, name: str, value: Any) -> Any:
        """The value as peers store it: text folded, and times and booleans as integers."""
        convert = CONVERSIONS.get(self.fields[name])
        return convert(value) if convert else value

    def comparable_records(self) -> Iterator[Record]:
        conversions = [(name, CONVERSIONS[kind]) for name, kind in self.fields.items()
                       if kind in CONVERSIONS]
        with self.path.open(encoding="utf-8") as lines:
            for line in lines:
                record = json.loads(line)
                for name, convert in conversions:
                    if name in record:
                        record[name] = convert(record[name])
                yield record


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "text": fold,
    "timestamp": lambda text: int(datetime.fromisoformat(text).timestamp()),
    "bool": int,
}


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def glob_to_regex(pattern: str) -> str:
    """For the benchmark's globs, whose literal text has no special character but "." and "@"."""
    return pattern.replace(".", r"\.").replace("@", r"\@").replace("?", ".").replace("*", ".*")
