"""Invented keys, responses and texts of any size, for timing."""

import csv
import io
import json
import random
from datetime import date, timedelta
from itertools import product

from muc_score.muc4.templates.slots import LABELS

_SYLLABLES = "BA CO DE FI GU LA ME NO PI RA SO TU VE ZA".split()
_THINGS = "BANK BRIDGE BUS EMBASSY FARM MILL PYLON SHOP STATION TOWER".split()
_PEOPLE = "DRIVERS FARMERS GUARDS JUDGES STUDENTS TEACHERS WORKERS".split()
_TYPES = ["ATTACK", "ATTACK", "BOMBING", "KIDNAPPING", "ARSON"]


def name(rng):
    return " ".join("".join(rng.choices(_SYLLABLES, k=3)) for _ in range(2))


def incident(rng, victims=None):
    """A template as a mapping from slot numbers to lines."""
    group, target, people = name(rng), f"{name(rng)} {rng.choice(_THINGS)}", rng.choice(_PEOPLE)
    names = [name(rng) for _ in range(rng.randint(0, 2) if victims is None else victims)]
    tags = [f'"{one}"' for one in (*names, people)]
    return {
        2: [f"{rng.randint(1, 28):02} MAR 90"],
        3: [f"PERU: {name(rng)} (TOWN)"],
        4: [rng.choice(_TYPES)],
        5: ["ACCOMPLISHED"],
        8: ["TERRORIST ACT"],
        10: [f'"{group} FRONT"'],
        11: [f'POSSIBLE: "{group} FRONT"'],
        12: [f'"{target}"'],
        13: [f'{rng.choice(["COMMERCIAL", "ENERGY", "OTHER"])}: "{target}"'],
        14: [f'1: "{target}"'],
        18: tags[:-1],
        19: tags[-1:],
        20: [f"{rng.choice(['CIVILIAN', 'DIPLOMAT'])}: {tag}" for tag in tags],
        21: [f"1: {tag}" for tag in tags[:-1]] + [f"{rng.randint(2, 9)}: {tags[-1]}"],
        23: [f"{rng.choice(['DEATH', 'INJURY'])}: {tag}" for tag in tags],
    }


def garbled(rng, template):
    """A system's try at a template: some groups of slots are those of another incident."""
    other, result = incident(rng), dict(template)
    for group in ([2], [3], [10, 11], [12, 13, 14], [18, 19, 20, 21, 23]):
        if rng.random() < 0.3:
            result |= {slot: other[slot] for slot in group}
    return result


def flat(messages):
    """``messages`` maps ids to lists of templates."""
    blocks = []
    for message_id, templates in messages.items():
        numbered = [(str(n), one) for n, one in enumerate(templates, start=1)] or [("*", {})]
        for template_id, template in numbered:
            slots = {0: [message_id], 1: [template_id]} | template
            blocks += [
                f"{n}. {label}".ljust(36) + f"\n{' ' * 36}".join(slots.get(n) or ["-"])
                for n, label in enumerate(LABELS)
            ] + [""]
    return "\n".join(blocks)


def run(size, seed):
    """A key and a response of some number of messages."""
    rng = random.Random(seed)
    key = {
        f"GEN-{n:05}": [incident(rng) for _ in range(rng.choice([0, 1, 1, 2]))] for n in range(size)
    }
    response = {
        message_id: [garbled(rng, one) for one in templates if rng.random() < 0.85]
        + [incident(rng)] * (rng.random() < 0.2)
        for message_id, templates in key.items()
    }
    return key, response


def role_files(size, seed):
    """GTT gold and predictions, with texts of the usual length, as the published files have."""
    rng = random.Random(seed)
    roles = ["PerpInd", "PerpOrg", "Target", "Victim", "Weapon"]

    def mention():
        return f"{rng.choice(['', 'the ', 'a '])}{name(rng).lower()}"

    def entities():
        count = rng.choice([0, 0, 0, 1, 1, 2])
        return [[mention() for _ in range(rng.choice([1, 1, 2, 3]))] for _ in range(count)]

    gold, predictions = [], {}
    for number in range(size):
        text = f"{name(rng).lower()} " * 140
        templates = [
            {"incident_type": rng.choice(_TYPES).lower()} | {role: entities() for role in roles}
            for _ in range(rng.choice([0, 1, 1, 2]))
        ]
        predicted = [
            one | {r: [[e[0] if rng.random() < 0.6 else mention()] for e in one[r]] for r in roles}
            for one in templates
            if rng.random() < 0.8
        ]
        with_offsets = [
            one | {role: [[[text, 0] for text in entity] for entity in one[role]] for role in roles}
            for one in templates
        ]
        gold.append({"docid": f"GEN-{number}", "doctext": text, "templates": with_offsets})
        predictions[f"GEN-{number}"] = {
            "doctext": text,
            "pred_templates": predicted,
            "gold_templates": templates,
        }
    return "".join(json.dumps(line) + "\n" for line in gold), json.dumps(predictions, indent=4)


def texts(key, seed):
    """A text of the usual length for each message of a key."""
    rng = random.Random(seed)

    def sentence(verbs):
        subject, thing = rng.choice(_PEOPLE), rng.choice(_THINGS)
        return f"THE {subject} {rng.choice(verbs)} A {thing} NEAR {name(rng)} ON MONDAY."

    return "".join(
        f"{message_id}\n\n"
        + "\n".join(sentence(["VISITED", "OPENED", "PRAISED"]) for _ in range(30))
        + "".join("\n" + sentence(["BOMBED", "ATTACKED", "BURNED"]) for _ in templates)
        + "\n\n"
        for message_id, templates in key.items()
    )


def history(response):
    """A ruling on the target of each template of a response."""
    return "({})".format(
        "\n".join(
            f'("{message_id}" ("{n}" (phys-tgt-id ({json.dumps(template[12][0])} fail))))'
            for message_id, templates in response.items()
            for n, template in enumerate(templates, start=1)
        )
    )


def receipts(size, seed, rows=None):
    """A key and a response as JSON Lines. Hardly a value comes twice, so no cache can help."""
    rng = random.Random(seed)

    def amount():
        return f"{rng.randrange(10**8):,}"

    def item():
        return {"name": name(rng).title(), "count": amount(), "price": amount()}

    def misread(fields):
        return {
            field: amount() if rng.random() < 0.15 else value
            for field, value in fields.items()
            if rng.random() < 0.95
        }

    key, response = [], []
    for _ in range(size):
        items = [item() for _ in range(rows or rng.choice([1, 1, 2, 2, 3, 4, 6]))]
        total = {field: amount() for field in ("amount", "tax", "paid")}
        given = [misread(one) for one in items if rng.random() < 0.95]
        given += [item()] * (rng.random() < 0.2)
        rng.shuffle(given)
        key.append({"shop": name(rng).title(), "items": items, "total": total})
        response.append(key[-1] | {"items": given, "total": misread(total)})
    return [
        "".join(json.dumps({"id": f"r{n}", "data": one}) + "\n" for n, one in enumerate(side))
        for side in (key, response)
    ]


def _records(lines):
    return list(map(json.loads, lines.splitlines()))


def _lines(records):
    return "".join(json.dumps(one) + "\n" for one in records)


def rerun(key, seed):
    """Another response to a key from ``receipts``, with a fifth of its items' values wrong."""
    rng, records = random.Random(seed), _records(key)
    for items in (one["data"]["items"] for one in records):
        rng.shuffle(items)
        for item in items:
            item |= {field: f"{rng.randrange(10**8):,}" for field in item if rng.random() < 0.2}
    return _lines(records)


def dated(sides, spelling, seed):
    """Both sides of ``receipts``, with two dates in each. The key's are in ISO form."""
    for side, form in zip(sides, ("%Y-%m-%d", spelling), strict=True):
        rng, records = random.Random(seed), _records(side)
        for record, field in product(records, ("date", "due")):
            day = date(1980, 1, 1) + timedelta(rng.randrange(17_000))
            record["data"][field] = day.strftime(form)
        yield _lines(records)


def table(side):
    """One side of ``receipts`` as CSV, with a row for each item."""
    fields = ("name", "count", "price")
    rows = [["id", "shop", *(f"items.{field}" for field in fields)]]
    for record in _records(side):
        for item in record["data"]["items"] or [{}]:
            rows.append([record["id"], record["data"]["shop"], *map(item.get, fields)])
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue()


def rulings(key, seed):
    """A history with one ruling for each receipt of a key."""
    rng = random.Random(seed)
    return _lines(
        {
            "slot": "items.name",
            "key": one["data"]["items"][0]["name"],
            "response": name(rng),
            "grade": "correct",
        }
        for one in _records(key)
    )


def long_lists(seed):
    """Keys and responses of one message each. A twentieth of what each lists is lost."""
    rng = random.Random(seed)

    def kept(items):
        return rng.sample(items, len(items) * 19 // 20)

    def line():
        return {"part": name(rng), "count": rng.randrange(40), "unit": rng.choice(["kg", "m"])}

    days = [str(date(1990, 1, 1) + timedelta(n)) for n in range(7000)]
    orders = [{"number": f"O-{n}", "lines": [line() for _ in range(10)]} for n in range(700)]
    given = [one | {"lines": kept(one["lines"])} for one in kept(orders)]
    return {
        "7,000 dates": ([{"id": 1, "days": days}], [{"id": 1, "days": kept(days)}]),
        "700 orders of 10 lines": ([{"id": 1, "orders": orders}], [{"id": 1, "orders": given}]),
    }


def batch(response):
    """A response from ``receipts`` as the results of a batch of chat completions."""

    def result(record):
        message = {"role": "assistant", "content": f"```json\n{json.dumps(record['data'])}\n```"}
        body = {"choices": [{"message": message, "finish_reason": "stop"}]}
        return {"custom_id": record["id"], "response": {"status_code": 200, "body": body}}

    return "".join(json.dumps(result(json.loads(line))) + "\n" for line in response.splitlines())
