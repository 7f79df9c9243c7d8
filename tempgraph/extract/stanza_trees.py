"""Tokens and trees from Stanza, which is imported only when it is asked for."""

from collections.abc import Callable
from functools import cache
from typing import Any

from tempgraph.errors import InputError, ModelError
from tempgraph.tree import Sentence, Token, Word, attach, part_spans

_PROCESSORS = "tokenize,pos,lemma,depparse"


@cache
def load_stanza(language: str) -> Callable[[str], Any]:
    """Stanza's pipeline from its own folder of models. It downloads nothing."""
    try:
        import stanza
    except ImportError as error:
        raise ModelError("Stanza is not installed; pip install 'tempgraph[stanza]'") from error
    try:
        pipeline: Callable[[str], Any] = stanza.Pipeline(
            language, processors=_PROCESSORS, download_method=None, logging_level="ERROR"
        )
    except (FileNotFoundError, ValueError) as error:
        raise ModelError(
            f"Stanza has no models for {language!r}; fetch them with: "
            f"python -c \"import stanza; stanza.download('{language}')\""
        ) from error
    return pipeline


def stanza_trees(document: Any) -> list[Sentence]:
    """The trees of a `stanza.Document`, with offsets into its `text`."""
    sentences: list[Sentence] = []
    count = 0
    for sentence in document.sentences:
        if any(word.head is None or word.upos is None for word in sentence.words):
            raise InputError(f"the Stanza document is not parsed; use the processors {_PROCESSORS}")
        words: Sentence = []
        for token in sentence.tokens:
            if token.start_char is None or not document.text:
                raise InputError("the Stanza document has no offsets; give Stanza the text itself")
            spans = part_spans(token.text, [word.text for word in token.words])
            for word, (start, end) in zip(token.words, spans, strict=True):
                place = Token(word.text, token.start_char + start, token.start_char + end)
                lemma, features = word.lemma or word.text, word.feats or ""
                words.append(
                    Word(count + len(words), place, lemma, word.upos, features, word.deprel)
                )
        heads = [(word.head or word.id) - 1 for word in sentence.words]
        sentences.append(attach(words, heads))
        count += len(words)
    return sentences
