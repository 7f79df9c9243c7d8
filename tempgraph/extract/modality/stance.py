"""How far the nearest source commits to an event, and how each effect changes that."""

from typing import Literal, NamedTuple, cast

from tempgraph.document import AUTHOR, UNNAMED_SOURCE, Event, Factuality, Source, Status
from tempgraph.extract.modality.predicate_table import Effect

Certainty = Literal["CT", "PR", "PS", "U"]
_SCALE = ("U", "PS", "PR", "CT")


class Knower(NamedTuple):
    """The subject of "know" or "regret". With no value of their own, they share the speaker's."""

    name: str
    factuality: Factuality | None = None


class Stance(NamedTuple):
    """The view of the first of `sources`, who are innermost first, or else of the author."""

    certainty: Certainty = "CT"
    positive: bool = True
    future: bool = False
    generic: bool = False
    sources: tuple[str, ...] = ()
    knowers: tuple[Knower, ...] = ()
    cues: tuple[str, ...] = ()

    @property
    def holds(self) -> bool:
        return self.certainty == "CT" and self.positive and not self.future

    def cued(self, cue: str) -> "Stance":
        return self if cue in self.cues else self._replace(cues=(*self.cues, cue))

    def at_most(self, certainty: Certainty, cue: str) -> "Stance":
        return self._replace(certainty=min(self.certainty, certainty, key=_SCALE.index)).cued(cue)

    def negated(self, cue: str) -> "Stance":
        return self._replace(positive=not self.positive).cued(cue)

    def ahead(self, cue: str) -> "Stance":
        return self._replace(future=True).cued(cue)

    def left_open(self, cue: str | None = None) -> "Stance":
        stance = self._replace(certainty="U", positive=True, knowers=())
        return stance.cued(cue) if cue else stance

    def afresh(self) -> "Stance":
        """A new claim by the same speaker."""
        return Stance(sources=self.sources, cues=self.cues[: len(self.sources)])

    def voiced(self, source: str, cue: str) -> "Stance":
        """The same view, as that of a source inside the present ones."""
        return self._replace(sources=(source, *self.sources)).cued(cue)

    def under(self, effect: Effect, cue: str, holder: str | None = None) -> "Stance":
        """The stance on the complement of a predicate that has this stance and this subject."""
        match effect:
            case "report" | "deny" | "believe" | "doubt":
                return self._held(effect, cue, holder or UNNAMED_SOURCE)
            case "factive" | "unaware":
                knows = self.holds if effect == "factive" else not self.positive
                knowers = (Knower(holder, None if knows else "Uu"),) if holder else ()
                inherited = self.knowers if self.holds else ()
                return self.afresh()._replace(knowers=(*knowers, *inherited)).cued(cue)
            case "resolve" if holder:
                return self.left_open(cue)._replace(
                    knowers=(Knower(holder, "CTu" if self.holds else "Uu"),)
                )
            case "TERMINATES":
                # What stops was under way, whether or not it stops.
                return (self if self.holds else self.afresh()).cued(cue)
            case "CONTINUES" | "REINITIATES":
                return self.cued(cue)
            case "achieve" | "occur" | "INITIATES" | "CULMINATES":
                return self
            case "fail":
                return self.negated(cue)
            case "habit":
                return self._replace(generic=True).cued(cue)
            case "perceive" | "cause" if self.positive:
                return self
            case "permit" if not self.positive:
                return self.cued(cue)
            case "prevent" if self.positive:
                return self.negated(cue)
            case "schedule" if self.positive:
                return self.ahead(cue)
        return self.left_open(cue)

    def _held(self, effect: Effect, cue: str, source: str) -> "Stance":
        is_said, positive = effect in ("report", "deny"), effect in ("report", "believe")
        view = Stance("CT" if is_said else "PR", positive, sources=self.sources, cues=self.cues)
        if not self.holds:
            # "Does not think that it sank" leans the other way; "did not say" leans no way.
            leans = not is_said and self.certainty == "CT" and not self.future
            view = view._replace(positive=not positive) if leans else view.left_open()
        return view.voiced(source, cue)

    def status(self) -> Status:
        if self.certainty != "CT":
            return "possible"
        if not self.positive:
            return "denied" if self.sources else "did_not_happen"
        if self.future:
            return "planned"
        return "generic" if self.generic else "reported" if self.sources else "happened"

    def record(self, event: Event) -> None:
        """Write the status, and each source's factuality, on the event."""
        sign = "u" if self.certainty == "U" else "+" if self.positive else "-"
        value = cast(Factuality, self.certainty + sign)
        views: list[tuple[str, Factuality]] = [(name, own or value) for name, own in self.knowers]
        views += [
            (name, "Uu" if depth else value) for depth, name in enumerate((*self.sources, AUTHOR))
        ]
        chain = [name for name, _ in views]
        event.sources = [
            Source(chain=chain[depth:], factuality=views[depth][1])
            for depth in reversed(range(len(chain)))
        ]
        event.factuality = event.sources[0].factuality
        event.status, event.cues = self.status(), list(self.cues)
