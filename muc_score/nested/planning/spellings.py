"""The several names that one field may go by, such as a Pydantic field and its aliases."""

from collections.abc import Collection, Iterable, Mapping

# For each name of a field that has several, all of them.
Spellings = Mapping[str, list[str]]


def spellings_by_name(groups: Iterable[list[str]]) -> Spellings:
    """Return, for each name in some groups of names, all the names of its groups."""
    spellings: dict[str, list[str]] = {}
    for names in groups:
        for name in names:
            spellings[name] = [*spellings.get(name, ()), *names]
    return spellings


def every_spelling(names: Iterable[str], spellings: Spellings) -> list[str]:
    """Return some fields' names, each with all its other spellings."""
    return [spelt for name in names for spelt in spellings.get(name, [name])]


def respelt(name: str, known: Collection[str], spellings: Spellings) -> str:
    """Return the spelling of a name that is among the ``known`` ones, or else the name itself."""
    if name in known:
        return name
    return next((other for other in spellings.get(name, ()) if other in known), name)
