"""Scores receipts with a peer, files in and score out, as its own documentation would have it.

Usage: python -m benchmarks.peers.nested PEER KEY RESPONSE
"""

import json
import sys
from statistics import mean

ITEM = ("name", "count", "price")
TOTAL = ("amount", "tax", "paid")


def metametric(pairs):
    from dataclasses import make_dataclass

    import metametric.dsl as mm

    Item = make_dataclass("Item", ["fields"])
    fields = mm.set_matching[tuple](mm.discrete[tuple])
    items = mm.set_matching[Item](mm.dataclass[Item]({"fields": fields}))

    def parts(receipt):
        own = [("shop", receipt["shop"]), *receipt["total"].items()]
        return own, [Item(list(one.items())) for one in receipt["items"]]

    credit = size = 0
    for key, response in pairs:
        (own, listed), (given, given_items) = parts(key), parts(response)
        credit += fields.score(given, own) + items.score(given_items, listed)
        size += len(own) + len(given) + sum(len(one.fields) for one in listed + given_items)
    return 2 * credit / size


def receipt_schema():
    def strings(names):
        return {"type": "object", "properties": {name: {"type": "string"} for name in names}}

    schema = strings(["shop"])
    schema["properties"]["items"] = {"type": "array", "items": strings(ITEM)}
    schema["properties"]["total"] = strings(TOTAL)
    return schema


def omni_extract_bench(pairs):
    from omni_extract_bench import score

    schema = receipt_schema()
    return mean(score(response, key, schema)["f1"] for key, response in pairs)


def anls_star(pairs):
    from anls_star import anls_score

    return mean(anls_score(key, response) for key, response in pairs)


def stickler(pairs):
    from pydantic import create_model
    from stickler import evaluate

    def strings(name, names):
        return create_model(name, **dict.fromkeys(names, (str | None, None)))

    items, total = list[strings("Item", ITEM)], strings("Total", TOTAL)
    model = create_model("Receipt", shop=(str, ...), items=(items, ...), total=(total, ...))
    return mean(evaluate(model(**key), model(**response)).f1 for key, response in pairs)


PEERS = {peer.__name__: peer for peer in (metametric, omni_extract_bench, anls_star, stickler)}


def read(path):
    with open(path) as file:
        return {record["id"]: record["data"] for record in map(json.loads, file)}


if __name__ == "__main__":
    key, response = map(read, sys.argv[2:])
    print(PEERS[sys.argv[1]]((receipt, response[name]) for name, receipt in key.items()))
