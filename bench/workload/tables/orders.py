"""Orders with random string ids, and a tenant for every ten rows."""

import random
from collections.abc import Iterator

from query import Draw, Query, Record, Table
from tables.drawing import SPAN, START, days, iso, skewed

STATUSES = "delivered shipped paid placed cancelled refunded disputed".split()


def generate(count: int) -> Iterator[Record]:
    r = random.Random(2)
    tenants = [f"shop-{r.getrandbits(32):08x}" for _ in range(count // 10 + 1)]
    for _ in range(count):
        yield {
            "id": f"{r.getrandbits(96):024x}",
            "tenant": skewed(r, tenants)[0] if r.random() < 0.5 else r.choice(tenants),
            "status": skewed(r, STATUSES)[0],
            "amount": round(r.lognormvariate(3.5, 1), 2),
            "placed_at": iso(START + r.randrange(SPAN)),
        }


def classes(r: random.Random, table: Table) -> dict[str, Draw]:
    def stored(name: str) -> str:
        return str(r.choice(table.sample)[name])

    return {
        "one_tenant": lambda: Query(["=", "tenant", stored("tenant")], "-placed_at"),
        "id_fragment": lambda: Query(["CONTAINS", "id", stored("id")[8:16]], "-placed_at"),
        "status_by_amount": lambda: Query(
            ["AND", ["=", "status", stored("status")], days(r, "placed_at", 365)], "-amount",
            20 * r.randrange(50)),
        "tenant_facet": lambda: Query(days(r, "placed_at", 90), "-amount", facets=("tenant",)),
    }


ORDERS = Table(
    "orders",
    {"id": "keyword", "tenant": "keyword", "status": "keyword", "amount": "float",
     "placed_at": "timestamp"},
    generate, classes,
    ["(tenant, placed_at, id)", "(status, amount, id)", "(status, placed_at)", "(amount, id)",
     "(placed_at) INCLUDE (tenant)", "USING gin (id gin_trgm_ops)"])
