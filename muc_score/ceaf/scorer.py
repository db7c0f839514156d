"""Scoring files of predictions, and single documents, with a role-filler metric."""

from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, TypedDict, Unpack

import msgspec
from attrs import evolve, frozen

from muc_score.analysis.measurement import Detail, Measurement, by_field, by_value, grouped
from muc_score.ceaf.entities import (
    TYPE_ROW,
    UNTYPED,
    Counts,
    Templates,
    is_compatible,
    no_counts,
    normalise,
    pooled,
)
from muc_score.ceaf.gtt import gtt
from muc_score.ceaf.ree import grit, ree, rme_phi3, rme_subset
from muc_score.ceaf.sources import RoleSource, grounded_gold, load_roles, reduce_document
from muc_score.core.errors import InputError, Note, excerpt, unknown
from muc_score.core.jobs import collector_paused
from muc_score.engine.assignment import best_total
from muc_score.engine.tally import Ratios
from muc_score.formats.answers import Options
from muc_score.formats.sources import Input, as_response, paths_in
from muc_score.muc4.formats.archive import is_data_set
from muc_score.muc4.formats.json_answers import read_json_answers
from muc_score.muc4.formats.role_files import RoleFile, role_file
from muc_score.muc4.formats.texts import TextSource, read_texts
from muc_score.muc4.objects.document import Document
from muc_score.muc4.objects.roles import MUC_ROLES, RoleTemplate
from muc_score.muc4.schema import MUC4
from muc_score.muc4.templates.slots import TYPE
from muc_score.muc4.templates.vocabularies import VOCABULARIES
from muc_score.reports.caveats import unreadable_caveats
from muc_score.reports.printed import Printed
from muc_score.reports.ratios import ratios_table
from muc_score.reports.render import Block, Code, Paragraph, percent
from muc_score.scoring.coverage import Coverage, coverage
from muc_score.scoring.signature import digest, signature, subset_field

# Adds one document's counts, from its gold and predicted templates.
AddCounts = Callable[[Templates, Templates, Counts], None]

_BY_NAME: dict[str, AddCounts] = {
    "ree": ree,
    "gtt": gtt,
    "rme-phi3": rme_phi3,
    "rme-subset": rme_subset,
    "grit": grit,
}
METRICS = tuple(_BY_NAME)
MICRO = "micro"

_KEY, _RESPONSE = Options("key"), Options("response")


def metric_named(name: str) -> AddCounts:
    if name not in _BY_NAME:
        raise InputError(unknown("metric", name, METRICS))
    return _BY_NAME[name]


class _Gold:
    """Gold, prepared once."""

    def __init__(self, file: RoleFile) -> None:
        self.file = file
        self.types = {
            template.type for templates in file.contents.values() for template in templates
        }
        self.is_typed = any(self.types)
        self.documents = {
            name: _prepared(_distinct(templates), self.is_typed)
            for name, templates in file.contents.items()
        }

    @cached_property
    def digest(self) -> str:
        """The gold's digest for the signature.

        Baselines hold this, so it stays as it was first defined: with every space kept.
        """
        encoded = msgspec.json.encode(self.documents, order="sorted")
        if not encoded.isascii():
            spaced = {
                name: _prepared(_distinct(templates), self.is_typed, keep_spaces=True)
                for name, templates in self.file.contents.items()
            }
            encoded = msgspec.json.encode(spaced, order="sorted")
        return digest(encoded)


class CeafResult(Printed):
    """One file of predictions under one metric.

    ``rows`` maps each role, and ``micro``, to its ``Ratios``. ``documents`` has the micro counts
    of each document.

    Example:
        >>> gold = {"d1": [{"Target": [["mill"]], "Victim": [["Ana"]]}]}
        >>> muc_score.ceaf.score(gold, {"d1": [{"Target": ["mill"]}]}).rows["Victim"].recall
        0.0
    """

    def __init__(self, gold: _Gold, predictions: RoleFile, covered: Coverage, metric: str) -> None:
        self.name = predictions.name
        self.metric = metric
        self.missing_messages = len(covered.lacking)
        self.unreadable_messages = tuple(covered.unreadable)
        self._gold = gold
        self._names = covered.names
        self._predictions = predictions.contents
        # Gold without any template says nothing about types, so the predictions decide.
        self._is_typed = (
            gold.is_typed
            if gold.types
            else any(
                template.type
                for templates in predictions.contents.values()
                for template in templates
            )
        )
        self._needs_pooling = metric == "grit" and predictions.needs_pooling
        self.notes = (*gold.file.notes, *predictions.notes, *covered.notes)
        if metric != "grit":
            self.notes += tuple(_type_notes(gold, predictions))
        self._counts = counts = self._count(covered.names)
        counts_types = metric == "gtt" and self._is_typed
        roles = [TYPE_ROW, *gold.file.roles] if counts_types else gold.file.roles
        self.rows = dict.fromkeys(roles, Ratios()) | _by_role(counts)
        self.rows[MICRO] = _micro(counts)

    def report(self) -> list[Block]:
        """Return the table of roles, any caveat, and the signature."""
        caveats = map(Paragraph, unreadable_caveats(self.unreadable_messages))
        return [ratios_table(self.metric, self.rows), *caveats, Code(self.signature)]

    def __repr__(self) -> str:
        subject = f"{self.name or 'predictions'} under {self.metric}"
        return f"<CeafResult of {subject}: F1 {percent(self.micro.f1)}>"

    @property
    def unreadable(self) -> int:
        """How many answers could not be read, and are scored as empty."""
        return len(self.unreadable_messages)

    @property
    def micro(self) -> Ratios:
        return self.rows[MICRO]

    def breakdown(self, by: str) -> dict[str, Ratios]:
        """Return the micro counts by role, type, count of gold templates, or a field of the
        gold.
        """
        if by in ("slot", "role", "object"):
            return {role: ratios for role, ratios in self.rows.items() if role != MICRO}
        if by == "type":
            typed = (
                (label or UNTYPED, Ratios(*role_counts))
                for (_, label), role_counts in self._counts.items()
            )
            return dict(sorted(grouped(typed).items()))
        file = self._gold.file
        if by == "count":
            return by_value(
                (len(file.contents[name]), self.documents[file.ids[name]]) for name in self._names
            )
        return by_field(
            by, ((file.records[name], self.documents[file.ids[name]]) for name in self._names)
        )

    @cached_property
    def documents(self) -> dict[str, Ratios]:
        return {self._gold.file.ids[name]: _micro(self._count([name])) for name in self._names}

    @property
    def depends_on(self) -> dict[str, str]:
        """The fields of the signature."""
        subset = subset_field(self._names, len(self._gold.documents))
        return {"metric": self.metric, "gold": self._gold.digest} | subset

    @property
    def signature(self) -> str:
        """One line to cite with the score."""
        return signature(self.depends_on)

    def measurement(self) -> Measurement:
        """Return the counts in the shape that comparing and checking take."""
        return Measurement(
            self.name,
            self.micro,
            self.breakdown("role"),
            self.documents,
            self.depends_on,
            self.notes,
            self.missing_messages,
            MUC4.message_key,
            self.unreadable,
            self.unreadable_messages,
            self.breakdown,
            detail=cache(self._detail),
        )

    def _detail(self) -> Detail:
        ids = self._gold.file.ids
        return Detail({ids[name]: _by_role(self._count([name])) for name in self._names})

    def _count(self, names: list[str]) -> Counts:
        """Return the counts of some documents, by role and type."""
        add, counts, gold = metric_named(self.metric), no_counts(), self._gold
        for name in names:
            given: Templates = self._predictions.get(name, [])
            if given:
                given = _prepared([pooled(given)] if self._needs_pooling else given, self._is_typed)
            try:
                add(gold.documents[name], given, counts)
            except InputError as error:
                raise error.placed(gold.file.name, about=gold.file.ids[name]) from None
        return counts


class CeafScorer:
    """Gold that is prepared once, for any number of predictions and metrics.

    Args:
        gold: A GTT or GRIT gold file, a mapping of document ids to templates, or a MUC-4 key.
        texts: The messages of a MUC-4 key, since gold keeps only what stands in the text.
        shared_only: Score only the documents that both sides have.
        id_field, key_field, response_field, strict: As for ``Scorer``.

    Example:
        >>> scorer = muc_score.ceaf.CeafScorer({"d1": [{"Target": [["coffee mill", "mill"]]}]})
        >>> scorer.score({"d1": [{"Target": ["the mill"]}]}).micro.f1
        1.0
    """

    def __init__(
        self,
        gold: RoleSource,
        *,
        texts: TextSource | None = None,
        shared_only: bool = False,
        id_field: str | None = None,
        key_field: str | None = None,
        response_field: str | None = None,
        strict: bool = False,
    ) -> None:
        self._layout = Options("response", id_field, response_field, strict=strict)
        self.shared_only = shared_only
        self._source = load_roles(gold, Options("key", id_field, key_field), None)
        names = paths_in(gold, lambda name: is_data_set(name, "key"))
        if texts is None and names and all(is_data_set(name, "texts") for name in names):
            texts = names
        if isinstance(self._source, Document) and texts is None:
            cause = "gold from a MUC-4 key needs its texts too; give them with --texts"
            raise InputError(cause, self._source.name)
        self._texts = read_texts(texts) if texts is not None else {}
        self._golds: dict[bool, _Gold] = {}

    def score(self, predictions: RoleSource, metric: str | None = None) -> CeafResult:
        """Score with one metric: by default ``ree``, or ``grit`` for files without templates."""
        file = self._load(predictions)
        return self._score(file, metric or self._metrics_for(file)[0])

    def score_all(self, predictions: RoleSource) -> list[CeafResult]:
        """Score with every metric that the two files allow."""
        file = self._load(predictions)
        return [self._score(file, metric) for metric in self._metrics_for(file)]

    def _load(self, predictions: RoleSource) -> RoleFile:
        roles = self._source.roles if isinstance(self._source, RoleFile) else list(MUC_ROLES)
        loaded = load_roles(as_response(predictions), self._layout, roles)
        return loaded if isinstance(loaded, RoleFile) else reduce_document(loaded, roles)

    def _metrics_for(self, predictions: RoleFile) -> tuple[str, ...]:
        gold_is_pooled = isinstance(self._source, RoleFile) and self._source.is_pooled
        return ("grit",) if gold_is_pooled or predictions.is_pooled else METRICS

    @collector_paused()
    def _score(self, predictions: RoleFile, metric: str) -> CeafResult:
        metric_named(metric)
        if metric not in self._metrics_for(predictions):
            file = predictions if predictions.is_pooled else self._source
            cause = f"GRIT's format has no templates, so its metric is grit, not {metric}"
            raise InputError(cause, file.name)
        gold = self._gold(pool=metric == "grit")
        covered = coverage(gold.file, predictions, MUC4, self.shared_only)
        return CeafResult(gold, predictions, covered, metric)

    def _gold(self, pool: bool) -> _Gold:
        """Return the prepared gold, with each document's templates pooled into one if asked."""
        if pool not in self._golds:
            file = self._source
            if isinstance(file, Document):
                file = grounded_gold(file, self._texts, pool)
            elif pool and file.needs_pooling:
                documents = {name: [pooled(templates)] for name, templates in file.contents.items()}
                file = evolve(file, contents=documents)
            self._golds[pool] = _Gold(file)
        return self._golds[pool]


class CeafSettings(TypedDict, total=False):
    """The settings of ``CeafScorer``."""

    texts: TextSource | None
    shared_only: bool
    id_field: str | None
    key_field: str | None
    response_field: str | None
    strict: bool


def score(
    gold: RoleSource,
    predictions: RoleSource,
    metric: str | None = None,
    **settings: Unpack[CeafSettings],
) -> CeafResult:
    """Score predictions against gold, and return a ``CeafResult``. The settings are those of
    ``CeafScorer``.

    Predictions are a file in any format that ``muc_score.read`` takes, or a mapping of document
    ids to lists of templates.

    Example:
        >>> gold = {"d1": [{"Target": [["mill"]], "Victim": [["Ana"]]}]}
        >>> muc_score.ceaf.score(gold, {"d1": [{"Target": ["mill"]}]}, "ree").micro.recall
        0.5
    """
    return CeafScorer(gold, **settings).score(predictions, metric)


def score_document(gold: Any, predicted: Any, metric: str = "ree") -> Ratios:
    """Return the micro counts for one document, in memory. Each side is a list of templates.

    They are read as files are. ``reward`` on the result is F1. Where neither side has an entity,
    the templates' types decide it.

    Example:
        >>> gold = [{"incident_type": "arson", "Target": [["coffee mill", "mill"]]}]
        >>> muc_score.ceaf.score_document(gold, [{"incident_type": "arson", "Target": ["mill"]}]).f1
        1.0
    """
    wanted = role_file(read_json_answers(Input("", data=gold, message_id="gold"), _KEY), None)
    source = Input("", data=predicted, message_id="predicted")
    given = role_file(read_json_answers(source, _RESPONSE, wanted.roles), wanted.roles)
    if given.unreadable:
        raise InputError(given.unreadable[0].note.cause)
    sides = [_distinct(*wanted.contents.values()), *given.contents.values()]
    types = [[template.type for template in side if template.type] for side in sides]
    if metric == "grit":
        sides = [
            [pooled(side)] if file.needs_pooling else side
            for file, side in zip((wanted, given), sides, strict=True)
        ]
    is_typed = any(template.type for template in sides[0] or sides[1])
    counts = no_counts()
    metric_named(metric)(_prepared(sides[0], is_typed), _prepared(sides[1], is_typed), counts)
    micro = _micro(counts)
    return _NoEntities(by_types=_type_f1(*types)) if micro.f1 is None and any(types) else micro


@frozen(eq=False)
class _NoEntities(Ratios):
    """Counts that are all 0, and the reward that the types earn."""

    by_types: float = 1

    @property
    def reward(self) -> float:
        return self.by_types

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratios) and other.f1 is None

    def __hash__(self) -> int:
        return hash(Ratios())


def _type_f1(gold: list[str], predicted: list[str]) -> float:
    fitting = best_total(
        [[is_compatible(template, other) for other in gold] for template in predicted]
    )
    return Ratios(fitting, len(predicted), fitting, len(gold)).reward


def _prepared(templates: Templates, gold_is_typed: bool, keep_spaces: bool = False) -> Templates:
    if not gold_is_typed:
        templates = [template._replace(type=UNTYPED) for template in templates]
    return normalise(templates, keep_spaces)


def _distinct(templates: list[RoleTemplate]) -> list[RoleTemplate]:
    if len(templates) < 2:
        return templates
    return [
        template
        for position, template in enumerate(templates)
        if template not in templates[:position]
    ]


def _by_role(counts: Counts) -> dict[str, Ratios]:
    return grouped((role, Ratios(*role_counts)) for (role, _), role_counts in counts.items())


def _micro(counts: Counts) -> Ratios:
    return Ratios(*map(sum, zip(*counts.values(), strict=True)))


def _type_notes(gold: _Gold, predictions: RoleFile) -> list[Note]:
    """Return a note on each predicted type that matches none of the gold's."""
    if not gold.is_typed:
        return []
    known = " / ".join([*gold.types, *VOCABULARIES[TYPE]]).lower()
    types = Counter(
        template.type for templates in predictions.contents.values() for template in templates
    )
    return [
        Note(
            f"{count} template(s) have the unknown type {excerpt(label)}, which matches nothing",
            predictions.name,
        )
        for label, count in types.items()
        if not is_compatible(label, known)
    ]
