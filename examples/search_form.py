#!/usr/bin/env python3
"""The back end of a shop's search form, on the standard library alone.

riffle import products examples/products.jsonl && riffle serve &
examples/search_form.py http://127.0.0.1:7380 'q=lamp&category=lighting&max_price=&page=1'
"""

import json
import os
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qs
from urllib.request import Request, urlopen

# One constant filter serves the whole form: a box left empty drops its condition, and what the user
# typed is never pasted in.
FILTER = "title CONTAINS $q? AND category IN $category? AND price <= $max_price?"


def search(service: str, form: dict[str, list[str]]) -> Any:
    def box(name: str) -> str:
        return form.get(name, [""])[0]

    query = {
        "filter": FILTER,
        "params": {"q": box("q"), "category": form.get("category"), "max_price": box("max_price")},
        "sort": "price",
        "limit": 3,
        "page": int(box("page") or 1),
        # The sidebar goes on offering the categories that are not ticked.
        "facets": [{"field": "category", "exclude_own": True}],
    }
    request = Request(f"{service}/v1/collections/products/query", json.dumps(query).encode())
    request.add_header("Content-Type", "application/json")
    if key := os.environ.get("RIFFLE_API_KEY"):
        request.add_header("Authorization", f"Bearer {key}")
    with urlopen(request, timeout=30) as response:
        return json.load(response)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        page = search(sys.argv[1], parse_qs(sys.argv[2]))
    except HTTPError as error:
        problem = json.load(error)
        sys.exit(f"{problem['code']}: {problem['detail']}")
    print(f"{page['total']} found, page {page['page']} of {page['pages']}")
    for product in page["items"]:
        print(f"{product['price']:8.2f}  {product['title']}")
    print(", ".join(f"{bar['value']} ({bar['count']})" for bar in page["facets"]["category"]))


if __name__ == "__main__":
    main()
