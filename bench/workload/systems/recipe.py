"""Redis by hand: plain writes, and the usual recipe of HSCAN MATCH into a sorted set."""

import json
from functools import partial

import redis

from query import WILDCARDS, Answer, Query, Table
from servers import HOST, redis_server
from systems.plain import seconds_for_plain_writes
from timing import Ask, Recorder, batches

# The classes of the users table that a MATCH pattern can express.
RECIPE_CLASSES = ("prefix", "contains_rare", "suffix")
PACKED = ("id", "name", "gender", "city", "email", "created_at")


def prepare(client: redis.Redis, table: Table, query: Query) -> Ask:
    assert query.tree
    conditions = query.tree[1:] if query.tree[0] == "AND" else [query.tree]
    parts = {name: WILDCARDS.get(operator, "{}").format(table.comparable(name, value))
             for operator, name, value in conditions}
    pattern = ":".join(parts.get(name, "*") for name in PACKED)

    def ask() -> Answer:
        for batch in batches(client.hscan_iter("users", match=pattern, count=1000), 1000):
            client.zadd(pattern, {key: int(key.rsplit(b":", 1)[1]) for key, _ in batch})
        if keys := client.zrevrange(pattern, 0, 19):
            for record in client.hmget("users", keys):
                json.loads(record)
        return Answer(client.zcard(pattern), None)

    return ask


def measure_recipe(users: Table, recorder: Recorder) -> None:
    with redis_server() as port:
        recorder.note("recipe", "plain_hset_s", seconds_for_plain_writes(users, port))
    with redis_server() as port, redis.Redis(HOST, port) as client:
        with users.path.open("rb") as lines:
            for batch in batches(zip(users.comparable_records(), lines), 2000):
                client.hset("users", mapping={
                    ":".join(str(record[name]) for name in PACKED): line for record, line in batch})
        recorder.time_classes("recipe", users, partial(prepare, client, users), RECIPE_CLASSES)
