"""What the generated tables share."""

import random
from collections.abc import Sequence
from datetime import datetime, timezone
from functools import cache
from itertools import accumulate

from query import Tree

START = 1_640_995_200  # 2022-01-01 UTC
DAY = 86_400
SPAN = 5 * 365 * DAY

SYLLABLES = """an bo chen da fei guo hui jia kai li ming na ou ping qi ran shu tao wen xin yu zhi al
ber cor den el fin gar hal is jo kel lor mar nor os pat ros sam ter val wil""".split()


@cache
def zipf(size: int) -> list[float]:
    return list(accumulate(1 / (rank + 2) for rank in range(size)))


def skewed(r: random.Random, pool: Sequence[str], count: int = 1) -> list[str]:
    """Draws the pool's first items most often."""
    return r.choices(pool, cum_weights=zipf(len(pool)), k=count)


def word(r: random.Random, syllables: int) -> str:
    return "".join(r.choices(SYLLABLES, k=syllables))


def iso(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def days(r: random.Random, name: str, count: int) -> Tree:
    start = START + r.randrange(SPAN - count * DAY)
    return ["BETWEEN", name, iso(start), iso(start + count * DAY)]
