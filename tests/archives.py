"""Stores of documents built by hand, so that tests of queries do not hang on the model."""

import tempgraph
from tempgraph import Document, Event, Link, Participant, Source, Time
from tempgraph.reason.merge import reconcile
from tempgraph.store.database import Provenance


def told(name, date, *lines, order=(), language="en"):
    """A document with a sentence for each line: `agent|verb|patient`, then `key=value` parts.

    The verb is its own lemma. The keys are `on` (a TIMEX3 value), `status`, `tense`, `by` (a
    source) and `also` (more words). `order` has pairs of line numbers, the earlier first.
    """
    document = Document(id=name, language=language, date=date, text="")
    for number, line in enumerate(lines, 1):
        agent, verb, patient, *rest = line.split("|")
        extra = dict(part.split("=") for part in rest)
        start, spans = len(document.text), {}
        for key, words in (("agent", agent), ("verb", verb), ("patient", patient), *extra.items()):
            spans[key] = {"start": len(document.text), "end": len(document.text) + len(words)}
            spans[key]["text"] = words
            document.text += f"{words} " if words and key not in ("status", "tense") else ""
        document.text = document.text.rstrip() + ". "
        document.sentences.append((start, len(document.text) - 1))
        event = Event(
            **spans["verb"], id=f"e{number}", tag_id=f"e{number}", lemma=verb, pos="VERB",
            event_class="OCCURRENCE", status=extra.get("status", "happened"), factuality="CT+",
            tense=extra.get("tense", "NONE"),
        )  # fmt: skip
        for role in ("agent", "patient"):
            if (span := spans[role])["text"]:
                head = span["end"] - len(span["text"].split()[-1])
                event.participants.append(
                    Participant(**span, role=role, head_start=head, head_end=span["end"])
                )
        if "by" in extra:
            event.factuality = "Uu"
            event.sources = [Source(chain=[extra["by"], "AUTHOR"], factuality="CT+")]
        if "on" in extra:
            document.times.append(
                Time(**spans["on"], id=f"t{number}", type="DATE", value=extra["on"])
            )
            document.links.append(_link(event.id, "IS_INCLUDED", f"t{number}"))
        document.events.append(event)
    document.links += [_link(f"e{a}", "BEFORE", f"e{b}") for a, b in order]
    reconcile(document)
    return document


def _link(source, relation, target):
    return Link(kind="TLINK", source=source, relation=relation, target=target, origin="timeml")


def filled(location, *documents):
    kb = tempgraph.connect(location)
    for document in documents:
        kb._store.write(document, Provenance(document.id, document.id))
    return kb
