import json
import os
import sys

import anyio
import msgspec
from linked import RUNAWAY
from mcp import Client, StdioServerParameters

import tempgraph
from tempgraph.servers.queries import QUERIES


def converse(archive, calls, *options):
    """The tools that a real client is offered over stdio, and the results of its calls."""
    arguments = ["-m", "tempgraph", "mcp", "--db", str(archive), *options]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def talk():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(*call) for call in calls]

    return anyio.run(talk)


def test_an_agent_gets_the_same_answers(archive):
    tools, (answer, events, rows, graph, ontology) = converse(
        archive,
        [
            ("ask", {"question": "Who resigned?"}),
            ("events", {"lemma": "resign", "during": "2021"}),
            ("sparql", {"query": "SELECT ?t { ?d tg:id 'wire-0902' ; dct:title ?t }"}),
            ("sparql", {"query": "CONSTRUCT WHERE { ?d tg:id 'wire-0902' }"}),
            ("ontology", {}),
        ],
    )
    assert [tool.name for tool in tools] == [*QUERIES, "sparql", "ontology"]
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    with tempgraph.connect(archive) as kb:
        assert answer.content[0].text == msgspec.json.encode(kb.ask("Who resigned?")).decode()
        refs = [event.ref for event in kb.events(lemma="resign", during="2021")]
    assert answer.structured_content == json.loads(answer.content[0].text)
    assert [event["ref"] for event in events.structured_content["events"]] == refs != []
    assert rows.structured_content["results"]["bindings"][0]["t"]["value"] == "Minister resigns"
    assert 'tg:id "wire-0902"' in graph.content[0].text
    assert "tg:Fact a owl:Class" in ontology.content[0].text


def test_errors_and_limits_do_not_end_the_session(archive):
    faults = {
        "no tool 'nothing'": ("nothing", {}),
        "lema: there is no such parameter": ("events", {"lema": "resign"}),
        "no document 'x'": ("document", {"id": "x"}),
        "updates and LOAD are refused": ("sparql", {"query": "DROP ALL"}),
        "more than 3 rows": ("sparql", {"query": "SELECT * { ?s ?p ?o }"}),
        "time limit of 2 s": ("sparql", {"query": RUNAWAY}),
    }
    calls = [*faults.values(), ("documents", {})]
    _, (*errors, last) = converse(archive, calls, "--timeout", "2", "--max-rows", "3")
    for message, result in zip(faults, errors, strict=True):
        assert result.is_error
        assert message in result.content[0].text
    assert len(last.structured_content["documents"]) == 3 < last.structured_content["total"]
