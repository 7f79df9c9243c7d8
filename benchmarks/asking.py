"""Questions in words: the model-labelled set, and QA TempEval's."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import tempgraph
from benchmarks.scoring import Figures, accuracy, f1
from tempgraph.formats.timeml_in import read_timeml
from tempgraph.knowledge_base import KnowledgeBase
from tempgraph.query.results import Answer
from training.corpora import Split, corpora_folder

FOLDER = Path(__file__).with_name("questions")
_EXACT = re.compile(r"[\dP][\dTYMWDH:-]*")
_OPPOSITES = {"before": "after", "after": "before"}
Text = dict[str, str]


class Case(NamedTuple):
    question: str
    trap: str | None
    verdicts: list[str]
    values: list[str]

    def is_met(self, answer: Answer) -> bool:
        given = [found.value.lower() for found in answer.answers if found.value]
        wanted = [value.lower() for value in self.values]
        if answer.verdict not in self.verdicts or not wanted:
            return answer.verdict in self.verdicts
        if _EXACT.fullmatch(self.values[0]):
            return any(re.fullmatch(f"{wanted[0]}(t[a-z]+)?", first) for first in given[:1])
        is_list = (answer.query or {}).get("kind") == "happenings"
        leads = is_list or any(value in first for value in wanted for first in given[:1])
        return leads and all(any(value in each for each in given) for value in wanted)


def read_cases(path: Path) -> tuple[list[Text], list[Case]]:
    texts: list[Text] = []
    cases = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("# "):
            texts.append(
                dict(zip(("id", "language", "date"), line.split()[1:], strict=True), text="")
            )
        elif match := re.fullmatch(r"(\S+) (.*) => ([a-z|]+)(?:: (.*))?", line):
            trap, values = None if match[1] == "?" else match[1], match[4] or ""
            cases.append(
                Case(match[2], trap, match[3].split("|"), values.split("; ") * bool(values))
            )
        else:
            texts[-1]["text"] += line + "\n"
    return texts, cases


@contextmanager
def archive(texts: Iterable[Text]) -> Iterator[KnowledgeBase]:
    with TemporaryDirectory() as folder, tempgraph.connect(Path(folder, "archive.db")) as kb:
        records = Path(folder, "texts.jsonl")
        records.write_text("\n".join(map(json.dumps, texts)), encoding="utf-8")
        kb.ingest(records, jobs=1)
        yield kb


def question_figures(split: Split) -> Figures:
    outcomes = []
    for path in sorted(FOLDER.glob(f"{split}*.txt")):
        texts, cases = read_cases(path)
        with archive(texts) as kb:
            outcomes += [(case, kb.ask(case.question)) for case in cases]
    yield "questions answered rightly", accuracy(case.is_met(answer) for case, answer in outcomes)
    yield (
        "traps not answered yes",
        accuracy(a.verdict != "yes" for case, a in outcomes if case.trap),
    )


def qa_tempeval(split: Split) -> tuple[list[Text], list[tuple[str, str, bool]]]:
    """The texts, and each worded question with its document and whether the answer is yes."""
    folder = corpora_folder() / "en/qa-tempeval" / ("news" if split == "test" else "train")
    lines = next(folder.glob("question-set-yes.txt" if split == "test" else "question-set.txt"))
    rows = [line.split("|") for line in lines.read_text("utf-8", "replace").splitlines() if line]
    questions = [
        (row[1].removesuffix(".tml"), re.sub(r"\((YES|NO)\)", "", row[3]), row[4].strip() == "yes")
        for row in rows
    ]
    paths = (folder / ("input" if split == "test" else "question-events")).iterdir()
    documents = [read_timeml(p.read_bytes(), p.name.removesuffix(".tml")) for p in sorted(paths)]
    texts = [
        {"id": d.id, "text": d.text, "date": (d.date or "")[:10], "language": "en"}
        for d in documents
    ]
    return texts, questions


def exchanged(question: str) -> str:
    return re.sub(r"\b(before|after)\b", lambda match: _OPPOSITES[match[0]], question)


def qa_tempeval_figures(split: Split) -> Figures:
    """Each question is put to its own document. Only `yes` and `no` count as answers."""
    texts, questions = qa_tempeval(split)
    with archive(texts) as kb:

        def verdict(name: str, question: str) -> str:
            return kb.ask(question, document=name, language="en").verdict

        verdicts = [(verdict(name, question), is_so) for name, question, is_so in questions]
        turned = [
            verdict(name, exchanged(question))
            for name, question, is_so in questions
            if is_so and exchanged(question) != question
        ]
    for label, yeses in (("", ("yes",)), (", with reported as yes", ("yes", "reported"))):
        given = [(said in yeses) == is_so for said, is_so in verdicts if said in (*yeses, "no")]
        yield f"QA TempEval in words F1{label}", f1(sum(given), len(given), len(verdicts))
    yield "QA TempEval exchanged, not answered yes", accuracy(said != "yes" for said in turned)
