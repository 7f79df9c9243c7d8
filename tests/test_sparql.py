import csv
import io
import json
from collections import Counter

import pyoxigraph
import pytest
import rdflib
from linked import everything, listener, put, story
from rdflib.query import Result

import tempgraph
from benchmarks.sparql import cookbook
from tempgraph import InputError, LimitError
from tempgraph.query.sparql.checks import MAX_DEPTH, MAX_OPERATORS
from tempgraph.store.rdf.vocabulary import PREFIXES, document_iri

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

AWKWARD = '=SUM(1)\t"é"\r\n\x0c<&>'


@pytest.fixture(scope="module")
def kb():
    with tempgraph.connect(":memory:") as kb:
        awkward = story("awkward", ["meet"])
        awkward.title = AWKWARD
        put(kb, everything("one"), story("two", ["sail", "sink"]), awkward)
        yield kb


@pytest.fixture(scope="module")
def outside():
    with listener() as (url, requests):
        yield url, requests


@pytest.fixture(scope="module")
def example(archive):
    with tempgraph.connect(archive) as kb:
        yield kb, kb.dataset()


def written(kb, query, format, **options):
    output = io.BytesIO()
    kb.write_sparql(query, output, format, **options)
    return output.getvalue()


def test_the_cookbook_has_a_dozen_queries():
    assert len(cookbook()) == 12


@pytest.mark.parametrize("query", cookbook().values(), ids=cookbook())
def test_a_cookbook_query_finds_what_rdflib_finds(example, query):
    kb, dataset = example
    theirs = dataset.query(query, initNs=PREFIXES)
    if theirs.type == "CONSTRUCT":
        ours = kb.sparql(query)
        assert {(s, p, str(o)) for s, p, o in ours} == {(s, p, str(o)) for s, p, o in theirs}
    else:
        ours = Result.parse(io.BytesIO(written(kb, query, "json")), format="json")
        assert Counter(map(tuple, ours)) == Counter(map(tuple, theirs))
    assert len(ours) > 0


def test_the_cookbook_agrees_with_the_query_api(example):
    kb, _ = example
    facts = kb.sparql(cookbook()["Facts in a period"])
    expected = kb.events(after="2005", before="2021-04", status="happened")
    assert Counter(row["lemma"] for row in facts) == Counter(event.lemma for event in expected)
    counts = Counter()
    for row in kb.sparql(cookbook()["Events by status in each document"]):
        counts[row["status"]] += row["events"]
    assert counts == kb.frequencies("status", status="all")


def test_each_kind_of_query_has_a_python_form(kb):
    rows = kb.sparql(
        "SELECT ?n ?x ?b ?s ?none { BIND(1 AS ?n) BIND(.5 AS ?x) "
        "BIND(1 = 2 AS ?b) BIND(tg:Fact AS ?s) }"
    )
    assert rows == [{"n": 1, "x": 0.5, "b": False, "s": PREFIXES["tg"] + "Fact", "none": None}]
    assert repr(rows).splitlines()[0].split() == rows.variables == ["n", "x", "b", "s", "none"]
    assert kb.sparql("ASK { ?e tg:lemma 'sink' }") is True
    described = kb.sparql("DESCRIBE ?e { ?e tg:lemma 'sink' }")
    assert rdflib.Literal("happened") in set(described.objects())
    assert "&lt;&amp;&gt;" in kb.sparql("SELECT ?t { ?d dct:title ?t }")._repr_html_()


def test_a_declared_prefix_outranks_a_bound_one(kb):
    assert kb.sparql("PREFIX tg: <urn:other#> ASK { ?e tg:lemma ?l }") is False


def test_text_stays_text_in_each_format(kb):
    query = "SELECT ?t (-1 AS ?n) { ?d tg:id 'awkward' ; dct:title ?t }"
    assert json.loads(written(kb, query, "json"))["results"]["bindings"][0]["t"]["value"] == AWKWARD
    table = csv.reader(io.StringIO(written(kb, query, "csv").decode(), newline=""))
    assert list(table) == [["t", "n"], [f"'{AWKWARD}", "-1"]]
    tsv = written(kb, query, "tsv")
    assert b'"=' not in tsv
    [row] = pyoxigraph.parse_query_results(tsv, pyoxigraph.QueryResultsFormat.TSV)
    assert row["t"].value == AWKWARD
    [row] = Result.parse(io.BytesIO(written(kb, query, "xml")), format="xml")
    assert str(row.t) == AWKWARD.replace("\x0c", " ")
    assert len(written(kb, query, "table").splitlines()) == 2
    with pytest.raises(InputError, match="cannot be written as turtle; use table, json"):
        written(kb, query, "turtle")


@pytest.mark.parametrize("form", ["SELECT ?d ?t", "CONSTRUCT { ?d a ?d }"])
def test_the_row_limit_is_exact(kb, form):
    query = f"{form} {{ ?d a tg:Document OPTIONAL {{ ?d dct:title ?t }} }} ORDER BY ?d"
    assert written(kb, query, "json", max_rows=3) == written(kb, query, "json")
    with pytest.raises(LimitError, match="more than 2 rows"):
        written(kb, query, "json", max_rows=2)


def test_the_listener_hears_an_unchecked_query():
    with listener() as (url, requests), pytest.raises((OSError, RuntimeError)):
        pyoxigraph.Store().query(f"ASK {{ SERVICE <{url}> {{ ?s ?p ?o }} }}")
    assert requests


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * { SERVICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("ASK { sErViCe silent <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("ASK{SERVICE<URL>{?s?p?o}}", "SERVICE is refused"),
        ("ASK { SERVICE#\n<URL> {} }", "SERVICE is refused"),
        ("ASK { # \rSERVICE <URL> {} }", "SERVICE is refused"),
        ("ASK { VALUES ?u { <URL> } SERVICE ?u { ?s ?p ?o } }", "SERVICE is refused"),
        ("ASK { FILTER NOT EXISTS { { SELECT * { SERVICE <URL> {} } } } }", "SERVICE is refused"),
        ("SELECT (EXISTS { SERVICE <URL> {} } AS ?x) {} ORDER BY ?x", "SERVICE is refused"),
        ("ASK { BIND('#' AS ?a) BIND('''\"''' AS ?b) SERVICE <URL> {} }", "SERVICE is refused"),
        ("PREFIX : <URL> ASK { ?s ?p 1SERVICE:x {} }", "SERVICE is refused|not SPARQL"),
        ("PREFIX : <URL> ASK { SERVICESILENT:x {} }", "SERVICE is refused|not SPARQL"),
        ("PREFIX : <URL> PREFIX SERVICE: <urn:x> ASK { SERVICE:x {} }", "is refused|not SPARQL"),
        ("ASK { \\u0053ERVICE <URL> { ?s ?p ?o } }", "not SPARQL"),
        ("ASK { SER\\U00000056ICE <URL> { ?s ?p ?o } }", "not SPARQL"),
        ("DESCRIBE ?s { SERVICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        ("LOAD <URL>", "LOAD are refused"),
        ("PREFIX x: <URL> load silent x:a INTO GRAPH x:b", "LOAD are refused"),
        ("INSERT DATA { <urn:a> <urn:b> <urn:c> }", "updates"),
        ("DELETE WHERE { ?s ?p ?o }", "updates"),
        ("DROP ALL", "updates"),
        ("SELECT * { ?s ?p ?o } ; LOAD <URL>", "not SPARQL"),
        ("SELECT * FROM <URL> { ?s ?p ?o }", "FROM <http.* is refused"),
        ("SELECT*fRoM<URL>{?s?p?o}", "FROM <http.* is refused"),
        ("BASE <URL> ASK FROM NAMED <x> { ?s ?p ?o }", "FROM <http.*x> is refused"),
        ("PREFIX x: <URL> CONSTRUCT FROM x:a WHERE { ?s ?p ?o }", "FROM <http.*a> is refused"),
        (f"DESCRIBE <urn:a> FROM <{document_iri('one')}> FROM <URL>", "FROM <http.* is refused"),
    ],
)
def test_nothing_outside_is_reached(kb, outside, query, message):
    url, requests = outside
    with pytest.raises(InputError, match=message):
        kb.sparql(query.replace("URL", url))
    assert requests == []


def test_a_local_file_is_not_read(kb, tmp_path):
    (tmp_path / "own.nt").write_text("<urn:a> <urn:b> <urn:c> .")
    with pytest.raises(InputError, match="is refused"):
        kb.sparql(f"SELECT * FROM <{(tmp_path / 'own.nt').as_uri()}> {{ ?s ?p ?o }}")


def test_the_same_words_elsewhere_do_no_harm(kb, outside):
    url, requests = outside
    words = f"SERVICE <{url}> {{}} FROM <{url}> LOAD DROP ALL"
    rows = kb.sparql(f"""PREFIX service: <{url}service/from#>
        # {words}
        SELECT ?service ?from ?load {{
          BIND("{words}" AS ?service) BIND(service:from AS ?from) BIND('''\\from'''@en AS ?load)
          OPTIONAL {{ ?time tg:from ?fromService . FILTER (false) }} }}""")
    assert rows == [{"service": words, "from": f"{url}service/from#from", "load": "\from"}]
    assert requests == []


def test_from_chooses_documents(kb):
    two = f"<{document_iri('two')}>"
    lemmas = "{ ?e tg:lemma ?l } ORDER BY ?l"
    assert kb.sparql(f"SELECT ?l FROM {two} FROM {two} {lemmas}") == [{"l": "sail"}, {"l": "sink"}]
    assert kb.sparql(f"SELECT ?l FROM NAMED {two} {lemmas}") == []
    graphs = kb.sparql(f"SELECT DISTINCT ?g FROM NAMED {two} {{ GRAPH ?g {{ ?s ?p ?o }} }}")
    assert graphs == [{"g": document_iri("two")}]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELEC * {}", "must begin with SELECT"),
        ("SELECT * {\n ?e foaf:name ?n }", "line 2, .*foaf:name': a prefix is not declared"),
        ("ASK { FILTER ('\ud800') }", "not SPARQL"),
        ("ASK { FILTER (<urn:nothing>(1)) }", "cannot be run"),
        ("ASK " + "{" * 20_000 + "}" * 20_000, "100 deep"),
        ("ASK { FILTER (" + "1+" * 20_000 + "1) }", "2,000 patterns"),
        ("ASK { " + "{} UNION " * 20_000 + "{} }", "2,000 patterns"),
        ("ASK { " + "{} " * 20_000 + "}", "2,000 patterns"),
        ("ASK {}" + " " * 1_000_000, "1,000,000"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_query_is_told_why(kb, query, message):
    with pytest.raises(InputError, match=message):
        kb.sparql(query)


def test_queries_just_inside_the_limits_run(kb):
    depth = MAX_DEPTH - 2
    assert kb.sparql("ASK { FILTER (" + "STR(" * depth + "'a'" + ")" * depth + ") }")
    assert kb.sparql("ASK { FILTER (" + "1+" * (MAX_OPERATORS - 3) + "1) }")
    names = " ".join(f"(<urn:a/b-c#{number}> 'a-{{' -1.5)" for number in range(10_000))
    assert kb.sparql(f"ASK {{ VALUES (?a ?b ?c) {{ {names} }} }}")


def test_the_command(run, archive, tmp_path):
    query = "SELECT ?título { ?d tg:id 'wire-0902' ; dct:title ?título }"
    assert run("sparql", query, "--db", archive).stdout == "título\nMinister resigns\n"
    (tmp_path / "saved.rq").write_bytes(f"{query}\r\n".encode("utf-16"))
    saved = run("sparql", "saved.rq", "--db", archive, "--format", "CSV")
    assert saved.stdout == "título\nMinister resigns\n"
    refused = run("sparql", "-", "--db", archive, stdin="CLEAR ALL")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith("error: updates")
    assert "there is no store" in run("sparql", query).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["saved.rq"]
