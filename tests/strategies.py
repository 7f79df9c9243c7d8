"""Documents that hold every kind of annotation, for round trips."""

from typing import get_args

from hypothesis import strategies as st

from tempgraph import document as model

TEXTS = st.text(st.characters(exclude_categories=("Cs", "Cc", "Cn"), include_characters="\n\r\t"))
WORDS = st.text("abcé<&\"'😀", min_size=1, max_size=5)
VALUES = {"2021-03-08": "DATE", "2020-W53": "DATE", "2021-03-08T14:30": "TIME", "P3D": "DURATION"}
RELATIONS = ["BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", "BEGINS", "ENDED_BY"]


def one_of(literal):
    return st.sampled_from(get_args(literal))


@st.composite
def documents(draw):
    document = model.Document(id="d", language="en", text="")
    document.date = draw(st.sampled_from(["2021-06-15", "2021-06-15T09:00"]))
    for number in range(1, draw(st.integers(0, 6)) + 1):
        document.text += draw(TEXTS)
        word = draw(WORDS)
        span = {"start": len(document.text), "end": len(document.text) + len(word), "text": word}
        document.text += word
        kind = draw(st.sampled_from(["event", "time", "signal"]))
        if kind == "event":
            event_class = draw(one_of(model.EventClass))
            for instance in range(draw(st.integers(1, 2))):
                event = model.Event(
                    **span,
                    id=f"ei{number}{instance}",
                    tag_id=f"e{number}",
                    lemma=word,
                    event_class=event_class,
                    pos=draw(one_of(model.PartOfSpeech)),
                    tense=draw(one_of(model.Tense)),
                    aspect=draw(one_of(model.Aspect)),
                    polarity=draw(one_of(model.Polarity)),
                    modality=draw(st.sampled_from([None, "might"])),
                )
                document.events.append(event)
        elif kind == "time":
            value = draw(st.sampled_from(sorted(VALUES)))
            mod = draw(st.sampled_from([None, "APPROX"]))
            time = model.Time(**span, id=f"t{number}", type=VALUES[value], value=value, mod=mod)
            document.times.append(time)
        else:
            document.signals.append(model.Signal(**span, id=f"s{number}"))
    document.text += draw(TEXTS)
    ids = st.sampled_from(["t0", *(item.id for item in (*document.events, *document.times))])
    for source, target, relation in draw(st.lists(st.tuples(ids, ids, st.sampled_from(RELATIONS)))):
        link = model.Link(kind="TLINK", source=source, target=target, relation=relation, origin="x")
        document.links.append(link)
    return document
