"""Lemmas as edit scripts, which the tagger picks in context."""

from os.path import commonprefix


def edit_script(form: str, lemma: str) -> str:
    """The edit from `form` to `lemma`: `L` to lower the case or `K` to keep it, then the endings."""
    case = "L" if lemma == lemma.lower() else "K"
    form, lemma = form.lower(), lemma.lower()
    shared = len(commonprefix([form, lemma]))
    return f"{case}\t{form[shared:]}\t{lemma[shared:]}"


def apply_script(form: str, script: str) -> str | None:
    """The lemma that `script` makes of `form`, or None if the form has another ending."""
    case, old, new = script.split("\t")
    if not form.lower().endswith(old):
        return None
    stem = form[: len(form) - len(old)]
    return (stem.lower() if case == "L" else stem) + new or None
