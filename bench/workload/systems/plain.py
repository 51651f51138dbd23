"""Plain writes to Redis. It loads no Redis client, which would inflate transfer.py's memory."""

from query import Table
from servers import HOST, scratch, seconds_to_run


def seconds_for_plain_writes(table: Table, port: int) -> float:
    """One pipelined HSET for each record, from commands that are already encoded."""
    with scratch() as folder:
        with table.path.open("rb") as lines, (folder / "commands").open("wb") as out:
            for number, line in enumerate(lines):
                words = (b"HSET", b"plain", b"%d" % number, line.rstrip())
                out.write(b"*4\r\n" + b"".join(b"$%d\r\n%s\r\n" % (len(w), w) for w in words))
        with (folder / "commands").open("rb") as commands:
            return seconds_to_run(["redis-cli", "-h", HOST, "-p", str(port), "--pipe"],
                                  stdin=commands)
