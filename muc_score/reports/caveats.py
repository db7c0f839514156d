"""What a reader must know of a response to interpret its score."""

from collections.abc import Sequence

from muc_score.errors import some_messages

_MOST_IDS = 10


def unreadable_caveats(ids: Sequence[str], name: str = "") -> list[str]:
    if not ids:
        return []
    about = f"{name}: " if name else ""
    return [f"{about}Unreadable, and scored as empty: {some_messages(list(ids), _MOST_IDS)}."]


def unreadable_data(ids: Sequence[str]) -> dict[str, object]:
    return {"unreadable": len(ids), "unreadable_messages": list(ids)}
