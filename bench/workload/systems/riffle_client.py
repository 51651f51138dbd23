"""Riffle's queries, over HTTP."""

from collections.abc import Callable
from typing import Any

from query import Answer, Query, Table, Tree, to_json
from servers import Http
from timing import Ask


def render(tree: Tree) -> str:
    operator, *operands = tree
    if operator in ("AND", "OR"):
        return "(" + f" {operator} ".join(map(render, operands)) + ")"
    if operator == "NOT":
        return f"NOT {render(operands[0])}"
    name, *values = operands
    if operator == "IN":
        return f"{name} IN ({', '.join(map(to_json, values))})"
    return f"{name} {operator} {' AND '.join(map(to_json, values))}"


def body_of(query: Query, **members: Any) -> bytes:
    request = {"sort": query.sort, "limit": query.limit} | members
    if query.tree:
        request["filter"] = render(query.tree)
    if query.facets:
        request["facets"] = query.facets
    return to_json(request).encode()


class RiffleClient:
    def __init__(self, http: Http, table: Table) -> None:
        self.http = http
        self.path = f"/v1/collections/{table.name}/query"

    def request(self, query: Query, **members: Any) -> Callable[[], Any]:
        body = body_of(query, **members)
        return lambda: self.http("POST", self.path, body)

    def prepare(self, query: Query, **paging: Any) -> Ask:
        if query.after:
            page = self.request(query, around=query.after["id"], limit=1)()
            paging = {"after": page["end_cursor"]}
        send = self.request(query, **(paging or {"offset": query.offset}))

        def ask() -> Answer:
            page = send()
            return Answer(page["total"], [item["id"] for item in page["items"]],
                          [[entry["count"] for entry in page["facets"][name]]
                           for name in query.facets])

        return ask
