"""From raw text to concept nodes, by rules and without a trained model."""

from collections.abc import Iterator, Mapping

from muc_score.core.jobs import Progress, collector_paused, quietly
from muc_score.formats.files import PathLike
from muc_score.muc4.formats.texts import without_dateline
from muc_score.muc4.templates.words import as_typed
from muc_score.relevancy import clauses
from muc_score.relevancy.clauses import NOUN_GROUP, PASSIVE, PREPOSITION, Chunk
from muc_score.relevancy.nodes import ConceptNode, Nodes
from muc_score.relevancy.vocabulary import NodeType, Vocabulary, lemmas, read_vocabulary
from muc_score.relevancy.words import Tag, Word

_OPEN_TYPE = NodeType([])
_VERBS = (clauses.ACTIVE, PASSIVE)
_NOT_HEADS = (Tag.DETERMINER, Tag.PRONOUN)
_OBJECT_PREPOSITIONS = ("of", "against")
# How many phrases after a trigger can still be about it.
_MOST_PHRASES = 3

Features = tuple[str, ...]
# What fills each role of a trigger: the actor, the object, or a preposition's phrase.
Fillers = list[tuple[str, Features]]


class Analyser:
    """Turns text, in upper or mixed case, into concept nodes.

    ``dictionary`` and ``lexicon`` are TOML files to use in place of the built-in ones.

    Example:
        >>> muc_score.relevancy.Analyser().analyse("He was kidnapped.")[0].trigger
        'kidnapped'
    """

    def __init__(
        self,
        dictionary: PathLike | None = None,
        lexicon: PathLike | None = None,
        *,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        self.vocabulary = vocabulary or read_vocabulary(dictionary, lexicon)
        self._types = {
            trigger: (name, node_type)
            for name, node_type in self.vocabulary.dictionary.nodes.items()
            for trigger in lemmas(node_type.triggers)
        }
        self._features: dict[str, list[str]] = {}
        for feature, words in self.vocabulary.lexicon.items():
            for lemma in lemmas(words):
                self._features.setdefault(lemma, []).append(feature)

    @collector_paused()
    def analyse_all(self, texts: Mapping[str, str], progress: Progress = quietly) -> Nodes:
        """Return the nodes of each text, by id."""
        return Nodes({name: self.analyse(texts[name]) for name in progress([*texts], "Analysing")})

    def analyse(self, text: str) -> list[ConceptNode]:
        """Return the nodes of one text, in order."""
        nodes = []
        for sentence in clauses.sentences(without_dateline(as_typed(text))):
            words = clauses.words_in(sentence)
            context = self._features_of(words) if words else ()
            for trigger, fillers in self._triggers(clauses.chunks(words)):
                nodes.append(self._node(trigger, fillers, sentence, context))
        return nodes

    def _triggers(self, chunks: list[Chunk]) -> Iterator[tuple[Word, Fillers]]:
        """Yield each word of a sentence that triggers a node, with the fillers of the node's
        slots.
        """
        features = [self._features_of(c.words) if c.kind == NOUN_GROUP else () for c in chunks]
        subject: Features | None = None
        latest: Features = ()
        before = clauses.BREAK
        has_verb = False
        for position, (kind, words) in enumerate(chunks):
            if kind == NOUN_GROUP:
                latest = features[position]
                if before != PREPOSITION and before not in _VERBS:
                    # Before the verb, a second group is in apposition to the first.
                    earlier = () if has_verb else subject or ()
                    subject, has_verb = tuple(dict.fromkeys(earlier + latest)), False
                yield from self._noun_triggers(words, _phrases(chunks, features, position))
            elif kind in _VERBS:
                doer = latest if before == clauses.RELATIVE else subject or ()
                role = "object" if kind == PASSIVE else "actor"
                yield words[0], [(role, doer), *_phrases(chunks, features, position)]
                has_verb = True
            elif kind == clauses.BREAK:
                subject = None
            before = kind

    def _noun_triggers(self, words: list[Word], phrases: Fillers) -> Iterator[tuple[Word, Fillers]]:
        """Yield the triggers of a noun group: its head, and any modifier that is in the
        dictionary.
        """
        head = words[-1]
        for word in dict.fromkeys(words):
            if word.lemma in self._types or (word is head and word.tag not in _NOT_HEADS):
                others = [other for other in words if other is not word]
                modifiers = [("modifier", self._features_of(others))] if others else []
                yield word, modifiers + phrases

    def _node(
        self, trigger: Word, fillers: Fillers, sentence: str, context: Features
    ) -> ConceptNode:
        name, node_type = self._types.get(trigger.lemma) or (trigger.lemma, _OPEN_TYPE)
        is_open = node_type is _OPEN_TYPE
        names = {"actor": node_type.actor, "object": node_type.object}
        slots = {
            (names.get(role, role), triple): None for role, found in fillers for triple in found
        }
        variant = "" if is_open else self._variant(fillers, context)
        return ConceptNode(trigger.text, name + variant, tuple(slots), sentence, is_open)

    def _variant(self, fillers: Fillers, context: Features) -> str:
        of_object = {triple for role, found in fillers if role == "object" for triple in found}
        for name, qualifier in self.vocabulary.dictionary.qualifiers.items():
            if of_object.intersection(qualifier.object) or set(context) & set(qualifier.sentence):
                return f"/{name}"
        return ""

    def _features_of(self, words: list[Word]) -> Features:
        found = tuple(
            {feature: None for word in words for feature in self._features.get(word.lemma, ())}
        )
        is_name = not words[-1].is_known and words[-1].lemma not in self._features
        return (*found, "name") if is_name else found


def _phrases(chunks: list[Chunk], features: list[Features], trigger: int) -> Fillers:
    """Return the direct object and the prepositional phrases that follow a trigger."""
    is_verb = chunks[trigger].kind != NOUN_GROUP
    role = "object" if is_verb else None
    fillers: Fillers = []
    for position in range(trigger + 1, len(chunks)):
        kind, words = chunks[position]
        if kind == PREPOSITION:
            role = _role(words[0].text, fillers, is_verb)
        elif kind != NOUN_GROUP or role is None:
            break
        else:
            fillers.append((role, features[position]))
            if len(fillers) == _MOST_PHRASES:
                break
    return fillers


def _role(preposition: str, earlier: Fillers, is_verb: bool) -> str:
    if preposition == "of" and earlier:
        # "Members of the army" is one filler.
        return earlier[-1][0]
    if preposition == "by":
        return "actor"
    is_object = preposition in _OBJECT_PREPOSITIONS or (preposition == "on" and not is_verb)
    return "object" if is_object else preposition
