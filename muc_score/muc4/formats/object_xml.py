"""Object files in XML. They are read without DTDs, entities or the network."""

import re
from collections.abc import Iterable
from typing import Any

from lxml import etree

from muc_score.core import limits
from muc_score.core.errors import InputError, Note, at, excerpt, plain
from muc_score.formats.files import TextFile
from muc_score.formats.json_file import field_key
from muc_score.formats.stored import check_version
from muc_score.muc4.formats.object_data import FORMAT_VERSION, Data, StoryBuilder, story_data
from muc_score.muc4.objects.document import Document
from muc_score.muc4.objects.model import PART_FIELDS, Story
from muc_score.muc4.templates.template import FILLS, TEMPLATES

Element = etree._Element

# XML repeats an element where JSON has a list.
_LIST_OF = {
    "story": "stories",
    "incident": "incidents",
    "alternative": "alternatives",
    **PART_FIELDS,
}
_ITEM_OF = {plural: singular for singular, plural in _LIST_OF.items()}
_LIST_BY_KEY = {field_key(singular): plural for singular, plural in _LIST_OF.items()}
_STORY_FIELDS = {field_key(name): name for name in ("message_id", "incidents", "format_version")}
_ATTRIBUTES = ("message_id", "id", "optional")
_DECLARATION = re.compile(r"<\?xml[^>]*>", re.IGNORECASE)


def read_object_xml(text: TextFile, is_lenient: bool) -> Document:
    """Return the stories in an XML file."""
    root = _parse(text)
    notes: list[Note] = []
    builder = StoryBuilder(is_lenient, notes)
    with at(text.name, _line(root)):
        if _name(root) != "stories":
            raise InputError(f"the root element must be <stories>, not <{_name(root)}>")
        check_version(root.get("format_version", FORMAT_VERSION), FORMAT_VERSION, "an object file")
        if not len(root):
            raise InputError("there are no stories in it")
    stories = []
    for story in root:
        builder.move_to(text.name, _line(story))
        with at(text.name, _line(story)):
            if _name(story) != "story":
                raise InputError(f"<stories> holds <story> elements, not <{_name(story)}>")
            fields = builder.fields(_fields(story, depth=2), _STORY_FIELDS, "story", "story", "")
            if not fields.get("message_id"):
                raise InputError("a story has no message_id")
            stories.append(
                builder.story(plain(str(fields["message_id"])), fields.get("incidents", []))
            )
    builder.finish()
    return Document(tuple(stories), text.name, tuple(notes), format="xml")


def _parse(text: TextFile) -> Element:
    """Return the root element. A file with a DOCTYPE is refused."""
    if (doctype := text.content.find("<!DOCTYPE")) >= 0:
        cause = "a DOCTYPE is refused: DTDs and entities are never read"
        raise InputError(cause, text.name, text.line_at(doctype))
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        # The text is decoded already, so whatever encoding it declares no longer holds.
        return etree.fromstring(_DECLARATION.sub("", text.content, count=1).encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = f"not valid XML: {error.msg}"
        if "depth" in cause:
            limits.NESTING.check(limits.NESTING.most + 1, text.name, error.lineno or 0)
        raise InputError(cause, text.name, error.lineno or 0) from None


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _line(element: Element) -> int:
    line: Any = element.sourceline
    return int(line or 0)


def _fields(element: Element, depth: int) -> Data:
    """Return an element as the plain data that JSON would have."""
    limits.NESTING.check(depth, line=_line(element))
    if len(element) > FILLS.far_beyond:
        limit = TEMPLATES if _name(element) == "story" else FILLS
        limit.check(len(element), line=_line(element))
    fields: Data = {str(name): value for name, value in element.items()}
    for child in element:
        name, value = _child_field(child, element, depth)
        if name in _ATTRIBUTES and name not in fields:
            fields[name] = value
        elif name in _ATTRIBUTES:
            raise InputError(f"'{name}' is given twice", line=_line(child))
        else:
            fields.setdefault(name, []).append(value)
    if text := (element.text or "").strip():
        if len(element) or field_key(_name(element)) in _LIST_BY_KEY:
            cause = f"<{_name(element)}> holds elements, not the text {excerpt(text)}"
            raise InputError(cause, line=_line(element))
        fields["alternatives"] = [text]
    return fields


def _child_field(child: Element, parent: Element, depth: int) -> tuple[str, Any]:
    """Return the name that JSON would give an element, and its text or its fields."""
    name = _LIST_BY_KEY.get(field_key(_name(child)), _name(child))
    is_plain = not len(child) and not child.attrib and name not in _ITEM_OF
    value = child.text if is_plain or name == "alternatives" else _fields(child, depth + 1)
    stray = (child.tail or "").strip() or (name == "alternatives" and len(child))
    if stray or name in parent.attrib:
        raise InputError(f"unexpected content at <{_name(child)}>", line=_line(child))
    return name, value


def write_object_xml(stories: Iterable[Story]) -> str:
    root = etree.Element("stories", format_version=str(FORMAT_VERSION))
    for story in stories:
        _append(root, "story", story_data(story))
    body = etree.tostring(root, encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}'


def _append(parent: Element, name: str, data: Any) -> None:
    """Add some plain data to an element, as a child."""
    element = etree.SubElement(parent, _ITEM_OF.get(name, name))
    if not isinstance(data, dict):
        element.text = str(data)
        return
    for field, value in data.items():
        if field in _ATTRIBUTES:
            element.set(field, "true" if value is True else plain(value))
        else:
            for item in value if isinstance(value, list) else [value]:
                _append(element, field, item)
