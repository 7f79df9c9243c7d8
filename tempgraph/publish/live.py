"""What a served page is made of. A store may hold far more events than one page can."""

from typing import TYPE_CHECKING, Any

import msgspec

from tempgraph.errors import InputError
from tempgraph.publish import page
from tempgraph.publish.timeline import Timeline
from tempgraph.query.filters import Filters

if TYPE_CHECKING:
    from tempgraph.knowledge_base import KnowledgeBase

MOST_EVENTS = 30_000
_TITLE = "Timeline"


def live_page(kb: "KnowledgeBase", filters: Filters) -> str:
    return page.write(*_content(kb, filters))


def live_data(kb: "KnowledgeBase", filters: Filters) -> bytes:
    """The page's data alone, for it to show a correction's effects."""
    timeline, live = _content(kb, filters)
    index, evidence = page.page_data(timeline)
    return msgspec.json.encode({"index": index | {"live": live}, "evidence": evidence})


def _content(kb: "KnowledgeBase", filters: Filters) -> tuple[Timeline, dict[str, Any]]:
    """A choice that cannot be shown gives an empty page that says why, with the form to mend it."""
    live = {"corrections": kb.corrections(), "notice": ""}
    try:
        count = len(kb.events(**filters).filter(status="all"))
        if count <= MOST_EVENTS:
            return kb.timeline(title=_TITLE, **filters), live
        live["notice"] = (
            f"{count:,} events match, and this page takes {MOST_EVENTS:,}. Choose fewer above."
        )
    except InputError as error:
        live["notice"] = str(error)
    return Timeline(_TITLE, [], {}, offer_all=False), live
