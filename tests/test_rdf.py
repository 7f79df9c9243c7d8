import io
from itertools import pairwise

import owlrl
import pyoxigraph
import pyshacl
import pytest
import rdflib
from hypothesis import given, settings
from linked import everything, link, put, story
from rdflib import OWL, RDF, RDFS, Literal
from strategies import TEXTS, documents

import tempgraph
from tempgraph import entailment
from tempgraph.store.rdf.graph import duration
from tempgraph.store.rdf.vocabulary import PREFIXES, document_iri, ontology_text

TG, SEM, TIME, OA = (rdflib.Namespace(PREFIXES[name]) for name in ("tg", "sem", "time", "oa"))
CASE = rdflib.Namespace(document_iri("case/one #1") + "#")
ONTOLOGY = rdflib.Graph().parse(data=ontology_text())
SHAPES = rdflib.Graph().parse(data=ontology_text(shapes=True))

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")


@pytest.fixture
def kb():
    with tempgraph.connect(":memory:") as kb:
        put(kb, everything())
        yield kb


def union(kb):
    turtle = io.BytesIO()
    kb.export(turtle, format="turtle")
    return rdflib.Graph().parse(data=turtle.getvalue())


def faults(graph):
    conforms, _, report = pyshacl.validate(graph, shacl_graph=SHAPES)
    return "" if conforms else report


def put_long(kb, document, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(entailment, "MAX_LISTED_INTERVALS", 2)
        put(kb, document)


def test_the_ontology_defines_just_the_terms_that_are_used(kb, monkeypatch):
    put_long(kb, everything("long"), monkeypatch)
    graph = union(kb)
    used = {term for term in (*graph.predicates(), *graph.objects(None, RDF.type)) if term in TG}
    defined = {term for term in ONTOLOGY.subjects(RDFS.comment) if term in TG}
    assert defined - used == {TG.Mention, TG.Link, TG.Point}
    assert used <= defined
    assert {term for triple in SHAPES for term in triple if str(term) in TG} <= defined
    for term in used - set(ONTOLOGY.subjects(RDF.type, OWL.Class)):
        is_data = (term, RDF.type, OWL.DatatypeProperty) in ONTOLOGY
        assert {isinstance(value, Literal) for value in graph.objects(None, term)} == {is_data}
    assert faults(graph) == ""


def test_the_example_archive_passes_the_shapes(archive):
    with tempgraph.connect(archive) as kb:
        assert faults(union(kb)) == ""


@pytest.mark.parametrize(
    "triple",
    [
        (CASE.denied, RDF.type, SEM.Event),
        (CASE.reported, SEM.hasActor, CASE["participant/1"]),
        (CASE.happened, TIME.intervalBefore, CASE.planned),
        (CASE.happened, TG.status, Literal("maybe")),
        (CASE.happened, TG.startsBefore, CASE.ancient),
    ],
)
def test_the_shapes_catch_a_wrong_triple(kb, triple):
    assert "Constraint Violation" in faults(union(kb).add(triple))


def test_no_standard_term_asserts_a_non_fact_even_after_inference(kb):
    graph = union(kb) + ONTOLOGY
    owlrl.DeductiveClosure(owlrl.RDFS_Semantics).expand(graph)
    asserted = {
        end
        for subject, predicate, value in graph
        if any(str(term) in SEM or str(term) in TIME for term in (predicate, value))
        for end in (subject, value)
        if (end, RDF.type, TG.Event) in graph
    }
    assert asserted == {CASE.happened, CASE.ancient}
    assert (CASE.ancient, TIME.intervalBefore, CASE.happened) in graph
    assert (CASE.happened, TG.before, CASE.planned) in graph


def test_dates_are_typed_and_inclusive(kb):
    graph = union(kb)
    assert graph.value(CASE.happened, SEM.hasTimeStamp) == Literal(
        "2021-03-10", datatype=rdflib.XSD.date
    )
    assert str(graph.value(CASE.happened, TG.latest)) == "2021-03-10T23:59:59"
    assert str(graph.value(CASE.day, TIME.hasEnd / TIME.inXSDDate)) == "2021-03-10"
    # "Early March" lies somewhere in March, but has no known beginning.
    assert str(graph.value(CASE.coming, TG["from"])) == "2022-03-01T00:00:00"
    assert graph.value(CASE.coming, TIME.hasBeginning) is None
    before_christ = 'FILTER (?t < "0001-01-01T00:00:00"^^xsd:dateTime)'
    found = kb.sparql(f"SELECT ?t {{ ?e tg:earliest ?t {before_christ} }}")
    assert found == [{"t": "-0309-01-01T00:00:00"}]


@pytest.mark.parametrize(
    ("value", "expected"),
    [("P2W", "P14D"), ("P2DE", "P20Y"), ("PT90M", "PT90M"), ("PXY", None), ("PT", None)],
)
def test_durations(value, expected):
    assert (duration(value) and duration(value).value) == expected


def test_an_ancient_date_reaches_rdflib_quietly(kb, caplog):
    dates = kb.dataset().objects(CASE.ancient, TG.earliest)
    assert list(map(str, dates)) == ["-0309-01-01T00:00:00"]
    assert caplog.records == []


def test_a_nested_source_is_kept(kb):
    found = kb.sparql("""SELECT ?who ?through ?holds {
        ?e tg:source ?s . ?s rdfs:label ?who ; tg:citedBy/rdfs:label ?through .
        [] tg:about ?e ; sem:accordingTo ?s ; tg:holds ?holds }""")
    assert found == [{"who": "Ana", "through": "Police", "holds": "CT+"}]


@pytest.mark.parametrize("suffix", ["nq", "trig", "jsonld", "ttl", "nt"])
def test_rdflib_reads_each_export_as_the_dataset(kb, tmp_path, suffix):
    put(kb, everything("two"))
    kb.export(tmp_path / f"out.{suffix}")
    read, dataset = rdflib.Dataset(default_union=True), kb.dataset()
    read.parse(tmp_path / f"out.{suffix}")
    assert set(read.triples((None, None, None))) == set(dataset.triples((None, None, None)))
    if suffix not in ("ttl", "nt"):
        assert set(read.quads()) == set(dataset.quads())
        assert {str(quad[3]) for quad in read.quads()} == set(map(document_iri, kb.documents()))


@settings(max_examples=25)
@given(documents(), TEXTS.filter(bool))
def test_any_text_survives_and_its_selectors_find_the_words(document, name):
    document.id = name
    with tempgraph.connect(":memory:") as kb:
        put(kb, document)
        exported = io.BytesIO()
        kb.export(exported, format="nquads")
        quads = list(pyoxigraph.parse(exported.getvalue(), pyoxigraph.RdfFormat.N_QUADS))
        assert len(set(quads)) == len(quads)
        assert kb.sparql("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }") == [{"n": len(quads)}]
        rows = kb.sparql("""SELECT * { ?a oa:hasBody/tg:text ?words ; oa:hasTarget ?t .
            ?t oa:hasSource [ prov:value ?text ; tg:id ?id ] ;
               oa:hasSelector [ oa:start ?start ; oa:end ?end ] }""")
    assert len(rows) == len(document.events) + len(document.times)
    for row in rows:
        assert (row["id"], row["text"]) == (name, document.text)
        assert document.text[row["start"] : row["end"]] == row["words"]


def pairs(kb, pattern, name):
    graph = f"GRAPH <{document_iri(name)}>"
    query = f"SELECT DISTINCT ?x ?y {{ {graph} {{ {pattern} . ?a tg:lemma ?x . ?b tg:lemma ?y }} }}"
    return {row["x"] + row["y"] for row in kb.sparql(query)}


def test_entailed_order_is_listed_or_in_a_long_document_is_a_path(kb, monkeypatch):
    links = [
        link("a", "BEFORE", "b"),
        link("c", "AFTER", "b"),
        link("d", "IS_INCLUDED", "c"),
        link("d", "STARTS_BEFORE", "e"),
    ]
    put(kb, story("short", "abcde", *links))
    put_long(kb, story("long", "abcde", *links), monkeypatch)
    before = {"ab", "ac", "ad", "ae", "bc", "bd", "be"}
    assert pairs(kb, "?a time:intervalBefore ?b", "short") == before
    assert pairs(kb, "?b time:intervalAfter ?a", "short") == before
    assert pairs(kb, "?a time:intervalBefore ?b", "long") == {"ab", "bc"}
    assert pairs(kb, "?a time:intervalDuring ?b", "short") == {"dc"}
    later = "tg:notAfter+/tg:justBefore"
    assert pairs(kb, f"?a tg:end/{later}/^tg:start ?b", "long") == before
    starts = before | {"cd", "ce", "de"}
    assert pairs(kb, "?a tg:startsBefore ?b", "short") == starts
    assert pairs(kb, "?b tg:startsAfter ?a", "short") == starts
    assert pairs(kb, f"?a tg:start/{later}/^tg:start ?b", "long") == starts
    assert pairs(kb, "?a tg:overlap ?b", "short") == {"cd", "dc"}
    both_ways = f"?a tg:start/{later}/^tg:end ?b . ?b tg:start/{later}/^tg:end ?a FILTER (?a != ?b)"
    assert pairs(kb, both_ways, "long") == {"cd", "dc"}


def test_a_long_chain_is_closed(kb):
    names = [f"e{number}" for number in range(60)]
    put(kb, story("chain", names, *(link(a, "BEFORE", b) for a, b in pairwise(names))))
    assert len(pairs(kb, "?a time:intervalBefore ?b", "chain")) == 60 * 59 / 2


def test_a_bad_export_leaves_the_file_alone(kb, tmp_path):
    for name, options, message in (
        ("kept.db", {}, "'.db' is not an RDF format"),
        ("kept.ttl", {"documents": ["nothing"]}, "no document 'nothing'"),
    ):
        (tmp_path / name).write_text("mine")
        with pytest.raises(tempgraph.TempgraphError, match=message):
            kb.export(tmp_path / name, **options)
        assert (tmp_path / name).read_text() == "mine"
    with tempgraph.connect(tmp_path / "case.db") as other:
        with pytest.raises(tempgraph.InputError, match="the store itself"):
            other.export(tmp_path / "case.db", format="turtle")
        assert other.documents() == []
    with pytest.raises(tempgraph.InputError, match="cannot write"):
        kb.export(tmp_path / "missing" / "out.ttl")


def test_the_commands(run, archive):
    exported = run("export", "--db", archive, "--document", "wire-0902").stdout
    graphs = {
        quad.graph_name.value for quad in pyoxigraph.parse(exported, pyoxigraph.RdfFormat.TRIG)
    }
    assert graphs == {document_iri("wire-0902")}
    assert run("ontology", "--shapes").stdout == ontology_text(shapes=True)
