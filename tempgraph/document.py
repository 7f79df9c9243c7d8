"""The document model. Offsets are code points into `Document.text`, end exclusive."""

from collections import Counter
from typing import Literal

from msgspec import Struct, field

EventClass = Literal[
    "OCCURRENCE", "STATE", "REPORTING", "PERCEPTION", "ASPECTUAL", "I_ACTION", "I_STATE"
]
Tense = Literal["PAST", "PRESENT", "FUTURE", "INFINITIVE", "PRESPART", "PASTPART", "NONE"]
Aspect = Literal["PROGRESSIVE", "PERFECTIVE", "PERFECTIVE_PROGRESSIVE", "NONE"]
Polarity = Literal["POS", "NEG"]
PartOfSpeech = Literal["VERB", "NOUN", "ADJECTIVE", "PREPOSITION", "OTHER"]
Status = Literal[
    "happened", "reported", "denied", "planned", "possible", "did_not_happen", "generic"
]
Factuality = Literal["CT+", "CT-", "PR+", "PR-", "PS+", "PS-", "CTu", "Uu"]
Role = Literal["agent", "patient", "place"]
TimeType = Literal["DATE", "TIME", "DURATION", "SET"]
LinkKind = Literal["TLINK", "SLINK", "ALINK", "CLINK"]
Sense = Literal[
    "knowledge", "belief", "doubt", "possibility", "interrogative", "obligation", "permission",
    "capacity", "necessity", "evaluation", "volition", "effort", "success",
]  # fmt: skip

DOCUMENT_DATE = "t0"
AUTHOR = "AUTHOR"
UNNAMED_SOURCE = "DUMMY"
LIMIT_ORIGIN = "time-limit"
"""A BEGUN_BY or ENDED_BY of this origin sets an outer limit only, as "by Friday" does."""
MODEL_ORIGIN = "model"
USER_ORIGIN = "user"
"""Links of this origin outrank all others."""
REAL: tuple[Status, ...] = ("happened", "reported")
"""The statuses of events that someone says took place."""
CARRIERS: tuple[Status, ...] = ("happened", "reported", "planned")
"""Only events with these statuses can order other events."""
ASSERTED: tuple[Status, ...] = ("happened", "reported", "denied")
"""The statuses that listings and timelines show unless asked for others."""


class Span(Struct, kw_only=True):
    """A stretch of the document's text."""

    start: int
    end: int
    text: str


class Participant(Span, kw_only=True):
    """Who or what takes part in an event. `head_start` and `head_end` mark the head word.

    `referent` is the fuller name that a pronoun or short name stands for. `description` is
    what else the text calls them, such as a title.
    """

    role: Role
    head_start: int
    head_end: int
    referent: str | None = None
    description: str | None = None


class Source(Struct, kw_only=True):
    """What one source holds about an event. The chain runs from the innermost source out."""

    chain: list[str]
    factuality: Factuality


class When(Struct, kw_only=True, frozen=True):
    """Inclusive ISO bounds on an event's start and end. None is unknown."""

    earliest: str | None = None
    latest: str | None = None
    latest_start: str | None = None
    earliest_end: str | None = None


class Event(Span, kw_only=True):
    """One instance of an event. Instances of one word share their span and `tag_id`.

    `clause` has the spans of the few words that tell the event.
    """

    id: str
    tag_id: str
    lemma: str
    event_class: EventClass = field(name="class")
    pos: PartOfSpeech = "OTHER"
    tense: Tense = "NONE"
    aspect: Aspect = "NONE"
    polarity: Polarity = "POS"
    modality: str | None = None
    cardinality: str | None = None
    status: Status = "possible"
    factuality: Factuality = "Uu"
    sources: list[Source] = []
    cues: list[str] = []
    participants: list[Participant] = []
    clause: list[tuple[int, int]] = []
    when: When = When()
    confidence: float = 1.0


class Time(Span, kw_only=True):
    """A TIMEX3. `begin_point`, `end_point` and `anchor` hold ids.

    `offset` is the signed ISO duration from the anchor, as in "nine days later".
    """

    id: str
    type: TimeType
    value: str
    mod: str | None = None
    quant: str | None = None
    freq: str | None = None
    begin_point: str | None = None
    end_point: str | None = None
    anchor: str | None = None
    offset: str | None = None


class Signal(Span, kw_only=True):
    """A function word that says how two things relate in time."""

    id: str


class Modal(Span, kw_only=True):
    """A modal trigger. `target` is the id of the event in its scope, if that is an event.

    `source` is who wills, knows, orders or can; `mention_source` is who says so.
    """

    id: str
    sense: Sense
    runner_up: Sense | None = None
    polarity: Polarity = "POS"
    target: str | None = None
    target_text: str | None = None
    target_polarity: Polarity | None = None
    source: str | None = None
    mention_source: str = AUTHOR


class Step(Struct, kw_only=True, frozen=True):
    """One link of a proof, with the rule that gave it, in words and with the text behind it."""

    source: str
    relation: str
    target: str
    rule: str
    confidence: float
    text: str
    quote: str = ""


class Link(Struct, kw_only=True):
    """`source` stands in `relation` to `target`; both are ids of events or times.

    A rejected link has the chain that it contradicts in `refuted_by`.
    """

    kind: LinkKind
    source: str
    target: str
    relation: str
    confidence: float = 1.0
    origin: str
    signal: str | None = None
    refuted_by: list[Step] = []


class Document(Struct, kw_only=True):
    """A text and all that was found in it.

    `rejected_links` lost to stronger links that they contradict. `model` is the version of the
    model that read the text. `warnings` say what was left open or could not be read.
    """

    id: str
    language: str
    date: str | None = None
    title: str | None = None
    text: str
    sentences: list[tuple[int, int]] = []
    events: list[Event] = []
    times: list[Time] = []
    signals: list[Signal] = []
    modals: list[Modal] = []
    links: list[Link] = []
    rejected_links: list[Link] = []
    model: str | None = None
    warnings: list[str] = []

    def frequencies(self) -> Counter[str]:
        """How many events have each lemma, whatever their status."""
        return Counter(event.lemma for event in self.events)

    def _repr_html_(self) -> str:
        """The document view, for a notebook."""
        from tempgraph.publish.document_view import NOTEBOOK_CHARACTERS, view_fragment

        return view_fragment(self, NOTEBOOK_CHARACTERS)
