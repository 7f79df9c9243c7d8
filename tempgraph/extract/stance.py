"""How far the nearest source commits to an event, and how each effect changes that."""

from typing import Literal, NamedTuple, cast

from tempgraph.document import AUTHOR, UNNAMED_SOURCE, Event, Factuality, Source, Status
from tempgraph.extract.complements import Effect

Certainty = Literal["CT", "PR", "PS", "U"]
_SCALE = ("U", "PS", "PR", "CT")


class Stance(NamedTuple):
    """The view of the first of `sources`, who are innermost first, or else of the author."""

    certainty: Certainty = "CT"
    positive: bool = True
    future: bool = False
    generic: bool = False
    sources: tuple[str, ...] = ()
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

    def under(self, effect: Effect, cue: str, source: str = UNNAMED_SOURCE) -> "Stance":
        """The stance on the complement of a predicate that has this stance."""
        match effect:
            case "report" | "deny" | "believe" | "doubt":
                is_said = effect in ("report", "deny")
                certainty: Certainty = "U" if not self.holds else "CT" if is_said else "PR"
                positive = effect in ("report", "believe")
                return Stance(
                    certainty, positive, sources=(source, *self.sources), cues=(*self.cues, cue)
                )
            case "factive":
                return Stance(sources=self.sources, cues=(cue,))
            case "TERMINATES" | "CONTINUES" | "REINITIATES":
                # What stops or goes on was under way, whether or not it stops or goes on.
                return self if self.holds else Stance(sources=self.sources, cues=(cue,))
            case "achieve" | "occur" | "INITIATES" | "CULMINATES":
                return self
            case "fail":
                return self.negated(cue)
            case "habit":
                return self._replace(generic=True).cued(cue)
            case "perceive" | "cause" if self.positive:
                return self
            case "prevent" if self.positive:
                return self.negated(cue)
            case "schedule" if self.positive:
                return self.ahead(cue)
        return self._replace(positive=True).at_most("U", cue)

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
        chain = [*self.sources, AUTHOR]
        values = [cast(Factuality, self.certainty + sign), *("Uu" for _ in self.sources)]
        event.sources = [
            Source(chain=chain[depth:], factuality=cast(Factuality, values[depth]))
            for depth in reversed(range(len(chain)))
        ]
        event.factuality = event.sources[0].factuality
        event.status, event.cues = self.status(), list(self.cues)
