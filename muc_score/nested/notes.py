"""What a user should know about how a key or response fitted the schema."""

import shlex
from collections.abc import Iterator, Mapping

from muc_score.core.errors import InputError, Note, excerpt, listed, unknown
from muc_score.core.nodes import Message
from muc_score.core.types import Schema, Slot
from muc_score.engine.tables import Table
from muc_score.engine.tally import Tally
from muc_score.formats.answers import WHOLE, Answer, ParsedFile
from muc_score.formats.words import is_wrapper, side_of
from muc_score.nested.planning.plan import BARE, Branch
from muc_score.nested.planning.planner import Planner
from muc_score.nested.scoring.building import Builder
from muc_score.nested.scoring.references import References


def unused_settings(root: Branch, planner: Planner, schema_name: str) -> Iterator[Note]:
    """A model's flags may be meant for another place where it is used, so they get a note."""
    paths = [field.path for one in root.walk() for field in one.fields.values()]
    for path, scored in planner.overrides.fields.items():
        if path not in planner.resolver.paths and not scored.ignore:
            raise InputError(unknown("field", path, paths))
    for setting, name in planner.resolver.unused():
        cause = f"'{name}' would do nothing at {setting.path or 'the root'}: it fits no slot"
        if not (setting.is_declared and getattr(setting.scored, name) is True):
            raise InputError(cause, schema_name * setting.is_declared)
        yield Note(cause, schema_name)


def undeclared_fields(planner: Planner, file: str) -> Iterator[Note]:
    if planner.metadata:
        yield Note(f"not in the schema, and left out as metadata: {listed(planner.metadata)}", file)
    if planner.undeclared:
        cause = f"not in the schema, but scored: {listed(planner.undeclared)}"
        yield Note(f"{cause}. To leave one out, give --ignore PATH", file)


def reference_notes(
    references: References, parsed: ParsedFile[Message], if_none: str, if_several: str
) -> Iterator[Note]:
    for name, message in parsed.contents.items() if references else ():
        for reference, count in dict(references.faults(message.tree)).items():
            outcome = (
                f"names {count} objects, {if_several}" if count else f"names nothing, {if_none}"
            )
            error = parsed.records[name].error(
                f"{name}: the reference {excerpt(reference)} {outcome}"
            )
            yield Note(error.cause, error.file, error.line)


def extra_fields(schema: Schema, chosen: set[str], builder: Builder, file: str) -> Iterator[Note]:
    outermost = [
        field.path
        for (owner, name), field in builder.extra.items()
        if (field.leaf or field.branch) and not field.declaration and owner.name in schema.types
    ]
    if outermost:
        cause = f"not in the key in this shape, and so spurious: {listed(sorted(outermost))}"
        yield Note(f"{cause}. To leave one out, give --ignore PATH", file)
    if builder.left_out:
        cause = f"not in the schema, and left out: {listed(sorted(builder.left_out))}"
        yield Note(f"{cause}. --ignore PATH does so without this note", file)
    unused = set(builder.planner.overrides.ignore) - chosen - builder.planner.resolver.paths
    if unused and file:
        yield Note(f"neither side has what --ignore names: {listed(sorted(unused))}", file)


def refuse_strangers(
    slots: Mapping[str, Slot], response: ParsedFile[Message], example: Answer, builder: Builder
) -> None:
    nodes = (node for one in response.contents.values() for node in one.tree.walk())
    theirs: dict[str, object] = {}
    for node in nodes:
        if not slots.keys().isdisjoint(node.slots):
            return
        theirs |= node.slots
    if not theirs and not builder.left_out:
        return
    names = example.content if type(example.content) is dict else ()
    outer = "" if example.field == WHOLE else f"{example.field}."
    wrappers = [outer + name for name in names if is_wrapper(name) and side_of(name) != "key"]
    given = listed(theirs | builder.left_out)
    raise example.record.error(
        f"the response shares no field with the key: it has {given}, and the key has "
        f"{listed(slots)}. To choose a part of each record, give "
        f"--response-field {wrappers[0] if wrappers else 'or --key-field'}"
    )


def absent_fields(root: Branch, by_slot: Table) -> Iterator[str]:
    """A field that no answer has is more often metadata than a failure of the model."""
    total = Tally.total(by_slot.values())
    for name, field in root.fields.items() if total.act else ():
        own = Tally.total(
            tally for slot, tally in by_slot.items() if f"{slot}.".startswith(f"{field.path}.")
        )
        if name != BARE and own.pos and not own.act:
            cost = 2 * total.credit / (total.pos - own.pos + total.act) - (total.f1 or 0)
            yield (
                f"No answer has '{field.path}', which costs {100 * cost:.2f} points of F. "
                f"To leave it out, give --ignore {shlex.quote(field.path)}"
            )
