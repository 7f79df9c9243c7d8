import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx2
import jsonschema
import msgspec
import pytest
import SPARQLWrapper
from fastapi.testclient import TestClient
from linked import RUNAWAY, everything, listener, put, story
from rdflib.query import Result
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed, Unauthorized

import tempgraph
from benchmarks.serving import running_server
from tempgraph.servers.app import create_app
from tempgraph.servers.guard import Access
from tempgraph.servers.queries import QUERIES
from tempgraph.servers.service import Service
from tempgraph.store.rdf.vocabulary import document_iri

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

TOKEN = "a secret of the test"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
TITLE = "SELECT ?t { ?d tg:id 'wire-0902' ; dct:title ?t FILTER (?t != 'é + &') }"


@pytest.fixture(scope="module")
def url(archive):
    with running_server(archive, "--token", TOKEN, "--max-rows", "200") as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    with httpx2.Client(base_url=url, headers=BEARER, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def kb(archive):
    with tempgraph.connect(archive) as kb:
        yield kb


def plain(value):
    return json.loads(msgspec.json.encode(value))


def test_each_query_gives_what_python_does_in_the_promised_schema(client, kb):
    first, second = (event.ref for event in kb.events(document="wire-0902")[:2])
    question, found = "Who resigned?", kb.events(lemma=["resign", "open"])
    cases = {
        "ask": ({"question": question, "as_of": "2021-05"}, kb.ask(question, as_of="2021-05")),
        "context": (
            {"question": question, "max_words": 60},
            {"context": kb.context(question, max_words=60)},
        ),
        "events": (
            {"lemma": ["resign", "open"], "offset": 1, "limit": 2},
            {"total": len(found), "left_out": found.left_out, "events": list(found)[1:3]},
        ),
        "groups": (
            {"lemma": ["resign", "open"]},
            {"total": len(found.grouped()), "left_out": found.left_out, "groups": found.grouped()},
        ),
        "frequencies": (
            {"by": "language", "status": "all"},
            {"total": 2, "counts": kb.frequencies("language", status="all")},
        ),
        "event": ({"ref": first}, kb.event(first)),
        "relation": ({"a": first, "b": second}, kb.relation(first, second)),
        "documents": ({}, {"total": len(kb.documents()), "documents": kb.catalogue()}),
        "document": ({"id": "wire-0902"}, kb.document("wire-0902")),
    }
    assert cases.keys() == QUERIES.keys()
    api = client.get("/openapi.json").json()
    for name, (parameters, expected) in cases.items():
        path = f"/api/{name}"
        answer = client.get(path, params=parameters).json()
        assert answer == client.post(path, json=parameters).json() == plain(expected)
        operation = api["paths"][path]["get"]
        assert parameters.keys() <= {parameter["name"] for parameter in operation["parameters"]}
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        jsonschema.validate(answer, schema | {"components": api["components"]})


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/api/events?lema=resign", 400, "lema: there is no such parameter"),
        ("/api/events?during=soon", 400, "'soon'"),
        ("/api/events?limit=201", 400, "above 200 rows"),
        ("/api/events?offset=-1", 400, "offset"),
        ("/api/ask", 400, "question"),
        ("/api/document?id=nothing", 404, "no document 'nothing'"),
        ("/api/nothing", 404, "Not Found"),
        ("/sparql", 400, "send one `query`, not 0"),
        ("/sparql?query=ASK{}&query=ASK{}", 400, "not 2"),
        ("/sparql?query=%FF", 400, "not UTF-8"),
        ("/sparql?query=SELECT*{?s?p?o}", 500, "more than 200 rows"),
    ],
)
def test_an_error_names_its_cause(client, path, status, message):
    response = client.get(path)
    assert response.status_code == status
    assert message in response.json()["error"]


@pytest.mark.parametrize("body", ['{"lemma": "\\ud800"}', '{"\\ud800": 1}', "{", "[]", ""])
def test_a_bad_body_is_the_clients_error(client, body):
    response = client.post(
        "/api/events", content=body, headers={"Content-Type": "application/json"}
    )
    assert (response.status_code, list(response.json())) == (400, ["error"])


def endpoint(url, query, format=SPARQLWrapper.JSON):
    wrapper = SPARQLWrapper.SPARQLWrapper(f"{url}sparql", returnFormat=format)
    wrapper.setCredentials("anyone", TOKEN)
    wrapper.setQuery(query)
    return wrapper


@pytest.mark.parametrize(
    ("method", "encoding"),
    [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")],
)
def test_a_real_client_queries_in_each_way(url, method, encoding):
    wrapper = endpoint(url, TITLE)
    wrapper.setMethod(method)
    wrapper.setRequestMethod(encoding)
    bindings = wrapper.queryAndConvert()["results"]["bindings"]
    assert bindings == [{"t": {"type": "literal", "value": "Minister resigns"}}]


@pytest.mark.parametrize("format", ["xml", "csv", "tsv"])
def test_a_real_client_gets_each_format_of_rows(url, format):
    content = endpoint(url, TITLE, format).query().response.read()
    assert [str(row[0]) for row in Result.parse(io.BytesIO(content), format=format)] == [
        "Minister resigns"
    ]


def test_a_real_client_gets_graphs_truths_and_errors(url):
    for format in ("xml", "json-ld"):
        graph = endpoint(url, "CONSTRUCT WHERE { ?d tg:id 'wire-0902' }", format).queryAndConvert()
        assert [str(subject) for subject in graph.subjects()] == [document_iri("wire-0902")]
    assert endpoint(url, "ASK { ?e a tg:Fact }").queryAndConvert()["boolean"] is True
    chosen = endpoint(url, f"SELECT ?d FROM <{document_iri('wire-0611')}> {{ ?d a tg:Document }}")
    chosen.addParameter("default-graph-uri", document_iri("wire-0902"))
    [row] = chosen.queryAndConvert()["results"]["bindings"]
    assert row["d"]["value"] == document_iri("wire-0902")
    with pytest.raises(QueryBadFormed):
        endpoint(url, "SELECT {").query()
    chosen.setCredentials("anyone", "wrong")
    with pytest.raises(Unauthorized):
        chosen.query()


@pytest.mark.parametrize(
    ("query", "accept", "expected"),
    [
        ("ASK {}", "*/*", "application/sparql-results+json"),
        ("SELECT * {}", "application/sparql-results+xml;q=0.5, text/csv", "text/csv"),
        ("SELECT * {}", "text/csv;q=0", "application/sparql-results+json"),
        ("DESCRIBE tg:Fact", "application/sparql-results+json, text/turtle", "text/turtle"),
        ("DESCRIBE tg:Fact", "application/n-triples", "application/n-triples"),
    ],
)
def test_accept_picks_the_format(client, query, accept, expected):
    response = client.get("/sparql", params={"query": query}, headers={"Accept": accept})
    assert response.headers["content-type"].partition(";")[0] == expected


def test_the_endpoint_neither_writes_nor_fetches(client):
    update = {"Content-Type": "application/sparql-update"}
    with listener() as (outside, requests):
        responses = [
            client.post("/sparql", data={"update": f"LOAD <{outside}>"}),
            client.post("/sparql", content="DROP ALL", headers=update),
            client.post("/sparql", data={"query": f"ASK {{ SERVICE <{outside}> {{}} }}"}),
            client.get("/sparql", params={"query": "ASK {}", "named-graph-uri": outside}),
        ]
    assert [(r.status_code, "refused" in r.json()["error"]) for r in responses] == [(400, True)] * 4
    assert requests == []
    assert client.post("/sparql", json={"query": "ASK {}"}).status_code == 415
    assert client.post("/sparql", data={"query": " " * 5_000_000}).status_code == 413


def test_a_runaway_query_is_stopped_and_the_server_goes_on(store_location, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with tempgraph.connect(store_location) as kb:
        put(kb, everything())
        with running_server(store_location, "--timeout", "2") as url, ThreadPoolExecutor() as pool:

            def ask(query):
                options = {"timeout": 120, "trust_env": False}
                return httpx2.get(f"{url}sparql", params={"query": query}, **options)

            runaway = pool.submit(ask, RUNAWAY)
            put(kb, story("later", ["sail"]))
            assert ask("ASK { ?e tg:lemma 'sail' }").json()["boolean"] is True
            assert runaway.result().status_code == 500
            assert "time limit of 2 s" in runaway.result().json()["error"]
            kb.remove("later")
            assert ask("ASK { ?e tg:lemma 'sail' }").json()["boolean"] is False


@pytest.fixture(scope="module")
def guarded(archive):
    """Makes a client of the application, with no socket."""
    service = Service(str(archive))
    with service.kb:
        yield lambda access=None: TestClient(create_app(service, access), "http://localhost:8000")


def test_the_host_header_is_checked(guarded):
    def statuses(access, *hosts):
        client = guarded(access)
        return {
            client.get("/openapi.json", headers={"Host": h, **BEARER}).status_code for h in hosts
        }

    assert statuses(None, "localhost", "LOCALHOST:1", "127.0.0.1:8000", "[::1]:8000") == {200}
    others = ("case.test", "localhost.case.test", "case.test@localhost", "localhost/x", "[", "")
    assert statuses(None, "192.0.2.1", *others) == {400}
    public = Access("0.0.0.0", token=TOKEN, names=["Proxy.test"])
    assert statuses(public, "proxy.test:443", "192.0.2.1:8000", socket.gethostname()) == {200}
    assert statuses(public, *others) == {400}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://case.test"},
        {"Origin": "http://localhost:8001"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_no_route_answers_another_origin(guarded, headers):
    client = guarded()
    paths = client.get("/openapi.json").json()["paths"]
    routes = [("get", "/"), *((method, path) for path in paths for method in paths[path])]
    assert ("post", "/api/corrections") in routes
    assert {client.request(*route, headers=headers).status_code for route in routes} == {403}


def test_our_own_page_and_a_followed_link_are_let_in(guarded):
    client, link = guarded(), {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    own = {"Origin": "http://localhost:8000", "Sec-Fetch-Site": "same-origin"}
    assert client.post("/api/corrections", json={}, headers=own).status_code == 400
    assert client.get("/openapi.json", headers=link).headers["x-frame-options"] == "DENY"
    assert client.get("/openapi.json", headers=link).status_code == 200
    assert client.post("/api/corrections", json={}, headers=link).status_code == 403


@pytest.mark.parametrize(
    "value", ["", "Bearer", f"Bearer {TOKEN}!", "Basic !", TOKEN, b"Basic \xe9"]
)
def test_a_wrong_token_gets_nothing(client, value):
    for path in ("/", "/openapi.json", "/api/documents", "/sparql?query=ASK{}"):
        assert client.get(path, headers={"Authorization": value}).status_code == 401


@pytest.mark.parametrize(
    ("host", "token"), [("0.0.0.0", None), ("::", None), ("", None), ("127.0.0.1", "")]
)
def test_another_address_needs_a_real_token(host, token):
    with pytest.raises(tempgraph.InputError, match="TEMPGRAPH_TOKEN"):
        Access(host, token=token)


def test_the_command_says_why_it_cannot_start(run, archive, url):
    assert "there is no store" in run("serve", "--port", "0").stderr
    taken = run("serve", "--db", archive, "--port", httpx2.URL(url).port)
    assert taken.returncode == 1
    assert "give another --host or --port" in taken.stderr
