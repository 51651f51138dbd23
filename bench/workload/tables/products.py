"""Product listings with descriptions of some hundreds of characters."""

import random
from collections.abc import Iterator

from query import Draw, Query, Record, Table
from tables.drawing import skewed, word

VOCABULARY = list(dict.fromkeys(
    word(random.Random(rank), 1 + (rank > 40) + (rank > 900)) for rank in range(40_000)))
CATEGORIES = VOCABULARY[100:300]


def generate(count: int) -> Iterator[Record]:
    r = random.Random(4)
    for number in range(count):
        sentences = (" ".join(skewed(r, VOCABULARY, r.randint(6, 18))).capitalize() + "."
                     for _ in range(r.randint(3, 9)))
        yield {
            "id": number,
            "description": " ".join(sentences),
            "category": skewed(r, CATEGORIES)[0],
            "price": round(r.lognormvariate(3, 1), 2),
        }


def classes(r: random.Random, table: Table) -> dict[str, Draw]:
    def excerpt(words: int) -> str:
        text = r.choice(table.sample)["description"].split()
        start = r.randrange(len(text) - words)
        return " ".join(text[start:start + words])

    return {
        "word": lambda: Query(["CONTAINS", "description", excerpt(1).rstrip(".")], "price"),
        "phrase": lambda: Query(["CONTAINS", "description", excerpt(2)], "price"),
        "words_in_category": lambda: Query(
            ["AND", ["=", "category", r.choice(CATEGORIES[:20])],
             *(["CONTAINS", "description", excerpt(1)] for _ in range(2))], "-price"),
    }


PRODUCTS = Table(
    "products", {"id": "int", "description": "text", "category": "keyword", "price": "float"},
    generate, classes,
    ["(price, id)", "(category, price, id)", "USING gin (description gin_trgm_ops)"])
