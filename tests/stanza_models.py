"""Tiny Portuguese models, made with Stanza's own trainers from a few sentences."""

import json
from itertools import groupby
from pathlib import Path

from tempgraph.extract.model import load_model
from tempgraph.extract.reading import Reading
from tempgraph.extract.sentences import split_sentences

TEXT = (
    "O ministro tentou fechar a fábrica na segunda. A ponte do porto ruiu após a explosão. "
    "A polícia disse que o condutor fugiu."
)
COPIES = 8


def _treebank():
    """CoNLL-U from the built-in parser, the tokeniser's label for each character, and the MWTs."""
    rows, labels, contractions = [], ["0"] * len(TEXT), []
    for sentence in Reading(load_model(), split_sentences(TEXT, "pt"), "pt").sentences:
        first = sentence[0].index - 1
        for (start, end), group in groupby(sentence, key=lambda word: (word.start, word.end)):
            words = list(group)
            labels[end - 1] = str(1 + (words[-1] is sentence[-1]) + 2 * (len(words) > 1))
            if len(words) > 1:
                numbers = f"{words[0].index - first}-{words[-1].index - first}"
                rows.append("\t".join([numbers, TEXT[start:end], *"_" * 8]))
                contractions.append([[TEXT[start:end], [word.form for word in words]], COPIES])
            for word in words:
                features = "|".join(map("=".join, word.features.items())) or "_"
                head = word.head.index - first if word.head else 0
                fields = [word.index - first, word.form, word.lemma, word.tag, "_", features, head]
                rows.append("\t".join(map(str, [*fields, word.label, "_", "_"])))
        rows.append("")
    return "\n".join(rows) + "\n", "".join(labels), contractions


def train(folder):
    from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer

    conllu, labels, contractions = _treebank()
    files = {
        "trees.conllu": conllu * COPIES,
        "text.txt": f"{TEXT}\n\n" * COPIES,
        "labels.txt": f"{labels}\n\n" * COPIES,
        "mwt.json": json.dumps(contractions),
    }
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    trees = "--train_file trees.conllu --eval_file trees.conllu --output_file out.conllu"
    small = (
        f"{trees} --no_pretrain --no_char --word_cutoff 1 --hidden_dim 32 --num_layers 1 "
        "--deep_biaff_hidden_dim 32 --dropout 0 --word_dropout 0 --lr 0.02 --no_second_optim "
        "--augment_nopunct 0 --batch_size 200 --max_steps 80 --eval_interval 80"
    )
    trainers = {
        "tokenize": (
            tokenizer,
            "--lang pt --txt_file text.txt --label_file labels.txt --dev_txt_file text.txt "
            "--dev_label_file labels.txt --mwt_json_file mwt.json --dev_conll_gold trees.conllu "
            "--conll_file out.conllu --steps 150 --eval_steps 150 --batch_size 4 --lr0 0.01 "
            "--hidden_dim 24 --dropout 0 --unit_dropout 0",
        ),
        "mwt": (mwt_expander, f"{trees} --gold_file trees.conllu --dict_only"),
        "pos": (tagger, f"{small} --composite_deep_biaff_hidden_dim 16"),
        "lemma": (lemmatizer, f"{trees} --dict_only"),
        "depparse": (parser, f"{small} --optim adam --no_checkpoint --deep_biaff_output_dim 32"),
    }
    for name, (trainer, options) in trainers.items():
        place = f"--shorthand pt_tiny --save_dir pt/{name} --save_name tiny.pt"
        trainer.main(f"{options} {place}".split())
    language = {name: {"tiny": {}} for name in trainers}
    language["packages"] = {"default": dict.fromkeys(trainers, "tiny")}
    (folder / "resources.json").write_text(json.dumps({"pt": language}))


if __name__ == "__main__":
    train(Path.cwd())
