"""Documents built by hand for the RDF and server tests, so that none depends on the model."""

import http.server
import threading
from contextlib import contextmanager
from typing import get_args

from tempgraph.document import Document, Event, Link, Modal, Participant, Source, Status, Time
from tempgraph.reason.merge import reconcile
from tempgraph.store.database import Provenance

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def put(kb, *documents):
    for document in documents:
        kb._store.write(document, Provenance(document.id, document.text))


def link(source, relation, target, kind="TLINK"):
    return Link(kind=kind, source=source, target=target, relation=relation, origin="timeml")


def story(name, lemmas, *links, statuses=None):
    """A document with a word for each event. An event's id is its lemma."""
    document = Document(id=name, language="en", text=" ".join(lemmas), links=list(links))
    document.sentences, start = [(0, len(document.text))], 0
    for lemma in lemmas:
        span = {"start": start, "end": start + len(lemma), "text": lemma}
        status = (statuses or {}).get(lemma, "happened")
        document.events.append(
            Event(**span, id=lemma, tag_id=lemma, lemma=lemma, event_class="STATE", status=status)
        )
        start += len(lemma) + 1
    return document


def everything(name="case/one #1"):
    """An event of each status, each with a date, a cast and an order, and every other part."""
    statuses = get_args(Status)
    document = story(name, [*statuses, "ancient"], statuses={s: s for s in statuses})
    document.title, document.model, document.date = "A case", "1.0", "2021-06-15"
    span = {"start": 0, "end": 8, "text": "happened"}
    document.times = [
        Time(**span, id="day", type="DATE", value="2021-03-10"),
        Time(**span, id="coming", type="DATE", value="2022-03", mod="START"),
        Time(**span, id="bc", type="DATE", value="BC0310"),
        Time(**span, id="weeks", type="DURATION", value="P2W"),
        Time(start=0, end=0, text="", id="set", type="SET", value="P1W", quant="EVERY", freq="2X"),
    ]
    for event in document.events:
        event.participants = [
            Participant(**span, role=role, head_start=0, head_end=8, referent=f"{role} {event.id}")
            for role in ("agent", "patient", "place")
        ]
        time = {"planned": "coming", "ancient": "bc"}.get(event.id, "day")
        document.links.append(link(event.id, "IS_INCLUDED", time))
    reported = document.events[1]
    reported.cues, reported.modality = ["said"], "might"
    reported.sources = [
        Source(chain=["AUTHOR"], factuality="Uu"),
        Source(chain=["Ana", "Police", "AUTHOR"], factuality="CT+"),
    ]
    scope = {"target": "possible", "target_text": "possible", "target_polarity": "POS"}
    document.modals = [Modal(**span, **scope, id="m1", sense="effort", source="Ana")]
    document.links += [
        link("happened", "EVIDENTIAL", "reported", "SLINK"),
        link("happened", "INITIATES", "reported", "ALINK"),
        link("ancient", "CAUSES", "happened", "CLINK"),
    ]
    reconcile(document)
    return document


@contextmanager
def listener():
    """The URL of a server on loopback, and the list of the requests that reach it."""
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", requests
        server.shutdown()
