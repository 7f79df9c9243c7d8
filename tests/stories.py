"""Documents made by hand, one event to a sentence, so that no test hangs on the model."""

import re
from itertools import count

from tempgraph.document import AUTHOR, Document, Event, Link, Participant, Source, Time
from tempgraph.reason.merge import reconcile
from tempgraph.store.database import Provenance

_READINGS = count()
HOSTILE = (
    '=cmd|"/c calc"!A1 </script><img src=x onerror="alert(1)"> a: b; #35; %%{init: {}}%% '
    "[x](http://a.example) **b** | \\ & \x01 😀 $title"
)


def told(sentence, date=None, status="happened", source=None):
    """`sentence` has its event in braces. `date` is a TIMEX3 value, or a pair that bounds it."""
    return sentence, date, status, source


def story(name, *sentences, date=None, links=()):
    document = Document(id=name, language="en", text="", date=date)
    for number, (sentence, value, status, source) in enumerate(sentences, 1):
        before, word, after = re.fullmatch(r"(.*){(\w+)}(.*)", sentence, re.DOTALL).groups()
        start, at = len(document.text), len(document.text) + len(before)
        document.text += f"{before}{word}{after}. "
        end = len(document.text) - 2
        document.sentences.append((start, end + 1))
        event = Event(
            id=f"e{number}",
            tag_id=f"e{number}",
            start=at,
            end=at + len(word),
            text=word,
            lemma=word,
            event_class="OCCURRENCE",
            pos="VERB",
            tense="PAST",
            status=status,
            factuality="Uu" if source else "CT+",
            clause=[(start, end)],
        )
        event.sources = [Source(chain=[AUTHOR], factuality=event.factuality)]
        if source:
            stance = "CT-" if status == "denied" else "CT+"
            event.sources.append(Source(chain=[source, AUTHOR], factuality=stance))
        span = {"start": start, "end": at - 1, "head_start": start, "head_end": at - 1}
        event.participants = [Participant(role="agent", text=before[:-1], **span)]
        document.events.append(event)
        _date(document, event, value, end)
    document.links += [link(*each) for each in links]
    reconcile(document)
    return document


def _date(document, event, value, at):
    bounds = zip(value, ("BEGUN_BY", "ENDED_BY"), strict=True) if isinstance(value, tuple) else ()
    for each, relation in bounds or ([(value, "IS_INCLUDED")] if value else []):
        name = f"t{len(document.times) + 1}"
        document.times.append(
            Time(id=name, start=at, end=at + 1, text=".", type="DATE", value=each)
        )
        origin = "time-limit" if bounds else "time-phrase"
        document.links.append(link(event.id, relation, name, origin))


def link(source, relation, target, origin="connective"):
    return Link(
        kind="TLINK",
        source=source,
        relation=relation,
        target=target,
        origin=origin,
        confidence=0.95,
    )


def keep(kb, *documents):
    """Store the documents as an ingest with a new model would."""
    for document in documents:
        kb._store.write(document, Provenance(document.id, str(next(_READINGS))), amend=kb._amend)
    return kb


def case():
    """Every grain of date, three statuses, an order without dates, and an event with neither."""
    return story(
        "case",
        told("The mill {opened}", "1974"),
        told("Engineers {inspected} the mill", "2019-10"),
        told("A van {crossed} the yard", "2021-03-10T18:40", "reported", "the police"),
        told("The roof {collapsed}", "2021-03-10"),
        told("The panel {heard} witnesses", ("2021-03-15", "2021-05-28")),
        told("The driver {ignored} the sign", "2021-03-09", "denied", "Reis"),
        told("Divers {searched} the pond"),
        told("Divers {found} the key"),
        told("The owner {apologised}"),
        told("The council {builds} a hall", "2030", "planned"),
        links=[("e8", "AFTER", "e7")],
    )


def hostile():
    return story(
        HOSTILE,
        told(f"{HOSTILE[:60]} {{burned}}", "2020-05", "reported", HOSTILE),
        told(f"A clerk {{wrote}} {HOSTILE[60:]}", "2020-06-01T09:30"),
        told("Xerxes {crossed} the strait", "BC0480"),
    )
