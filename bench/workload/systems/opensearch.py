"""OpenSearch, as conda-forge packages it."""

import os
import shutil
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from query import WILDCARDS, Answer, Query, Table, Tree, glob_to_regex, to_json
from servers import HOST, Http, free_port, scratch, server, unprivileged
from timing import Ask, Recorder, batches

TYPES = {"int": "long", "timestamp": "long", "float": "double"}


def has_grams(table: Table, name: str) -> bool:
    """The fields that PostgreSQL has trigrams for."""
    return any(f"({name} gin_trgm_ops)" in index for index in table.indexes)


def to_dsl(table: Table, tree: Tree | None) -> dict[str, Any]:
    if tree is None:
        return {"match_all": {}}
    operator, *operands = tree
    if clause := {"AND": "filter", "OR": "should", "NOT": "must_not"}.get(operator):
        return {"bool": {clause: [to_dsl(table, child) for child in operands]}}
    name = operands[0]
    values = [table.comparable(name, value) for value in operands[1:]]
    if operator == "BETWEEN":
        return {"range": {name: {"gte": values[0], "lte": values[1]}}}
    if operator == "STARTS WITH":
        return {"prefix": {name: values[0]}}
    if operator == "GLOB" and "[" in values[0]:
        return {"regexp": {name: glob_to_regex(values[0])}}
    if operator in WILDCARDS:
        uses_grams = has_grams(table, name) and len(values[0]) > 2
        return {"wildcard": {name + ".grams" * uses_grams: WILDCARDS[operator].format(values[0])}}
    return {"terms": {name: values}} if operator == "IN" else {"term": {name: values[0]}}


def prepare(http: Http, table: Table, query: Query) -> Ask:
    keys = query.sort_keys()
    request = {"query": to_dsl(table, query.tree), "from": query.offset, "size": query.limit,
               "sort": [{name: "desc" if down else "asc"} for name, down in keys],
               "track_total_hits": True}
    if after := query.after:
        request["search_after"] = [table.comparable(name, after[name]) for name, _ in keys]
    if query.facets:
        request["aggs"] = {name: {"terms": {"field": name, "size": 100}} for name in query.facets}
    body = to_json(request).encode()

    def ask() -> Answer:
        reply = http("POST", f"/{table.name}/_search", body)
        return Answer(reply["hits"]["total"]["value"],
                      [hit["_source"]["id"] for hit in reply["hits"]["hits"]],
                      [[bucket["doc_count"] for bucket in reply["aggregations"][name]["buckets"]]
                       for name in query.facets])

    return ask


def load(http: Http, table: Table) -> None:
    fields: dict[str, Any] = {}
    for name, kind in table.fields.items():
        fields[name] = {"type": TYPES.get(kind, "keyword")}
        if has_grams(table, name):
            fields[name]["fields"] = {"grams": {"type": "wildcard", "doc_values": True}}
    settings = {"number_of_replicas": 0, "max_result_window": 100_000_000, "refresh_interval": -1}
    http("PUT", f"/{table.name}",
         to_json({"mappings": {"properties": fields}, "settings": settings}).encode())
    for batch in batches(table.comparable_records(), 5000):
        body = "".join('{"index":{}}\n' + to_json(record) + "\n" for record in batch)
        if http("POST", f"/{table.name}/_bulk?filter_path=errors", body.encode())["errors"]:
            raise RuntimeError(f"OpenSearch refused a record of {table.name}")
    for step in ("_refresh", "_forcemerge?max_num_segments=1", "_refresh"):
        http("POST", f"/{table.name}/{step}")


def measure_opensearch(prefix: Path, tables: list[Table], recorder: Recorder) -> None:
    port, user = free_port(), unprivileged("nobody")
    with scratch(user) as folder:
        # It writes into its own folder, which another user may not even be able to reach.
        home = shutil.copytree(prefix / "libexec/opensearch", folder / "home")
        for name in ("plugins", "logs"):
            (home / name).mkdir(exist_ok=True)
        if user:
            for path in (home / "logs", home / "config", *(home / "config").rglob("*")):
                shutil.chown(path, user)
        settings = (f"discovery.type=single-node network.host={HOST} http.port={port} "
                    f"transport.port={free_port()} path.data={folder}/data "
                    "cluster.routing.allocation.disk.threshold_enabled=false").split()
        environment = os.environ | {"OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
                                    "OPENSEARCH_JAVA_OPTS": "-Xms4g -Xmx4g"}
        with server([f"{home}/bin/opensearch", *(f"-E{setting}" for setting in settings)], port,
                    user=user, env=environment, cwd=folder), closing(Http(port)) as http:
            http("GET", "/_cluster/health?wait_for_status=yellow")
            for table in tables:
                start = time.monotonic()
                load(http, table)
                recorder.note("opensearch", f"{table.name}.load_s", time.monotonic() - start)
                recorder.time_classes("opensearch", table, partial(prepare, http, table))
                http("DELETE", f"/{table.name}")
