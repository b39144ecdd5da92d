import contextlib
import re
from dataclasses import replace

import pytest
import toy

from graftmt.decoding.search import search_all
from graftmt.decoding.settings import Decoding
from graftmt.errors import UserError
from graftmt.model.export import export
from graftmt.model.transformer import Transformer
from graftmt.text.normalize import normalize
from graftmt.text.words import TextRules
from graftmt.transfer.grafting import graft


@pytest.mark.parametrize("kind", ["huggingface", "ctranslate2"])
@pytest.mark.parametrize("vocabulary", ["shared", "smaller source", "larger source", "new target"])
def test_the_cards_own_example_gives_our_translations(parent, tmp_path, kind, vocabulary):
    langs, model = {"shared": ("es", "en"), "new target": ("es", "sq")}.get(vocabulary, ("sq", "en")), parent
    pairs = toy.parallel(400, *langs)
    if vocabulary != "shared":
        (words,) = toy.vocabularies([pairs[langs.index("sq")]], ["sq"])
        if vocabulary == "larger source":
            words = parent.source.extended(words)
        model, _ = graft(parent, {vocabulary.split()[1]: words}, "mean-pc", 0, pairs)
    model.save(tmp_path / "model")
    export(tmp_path / "model", tmp_path / "out", kind)
    names = {"sentences": pairs[0][:30]}
    with contextlib.chdir(tmp_path / "out") as _, open("README.md") as card:  # noqa: PTH123
        exec(re.search(r"(?s)```python\n(.*)```", card.read())[1], names)
    ours = search_all(Transformer(model.shape, model.weights), model.source.encode(names["sentences"]), 0, Decoding())
    assert normalize(names["translations"], "und") == model.target.decode(ours)


def test_rules_that_a_format_cannot_hold_are_named(parent, tmp_path):
    source = replace(parent.source, lang="uz", rules=TextRules(romanize=True, tokenize=True))
    target = replace(parent.target, lang="zh", rules=TextRules(segmenter="rjieba"))
    replace(parent, source=source, target=target).save(tmp_path / "model")
    steps = " ".join(export(tmp_path / "model", tmp_path / "out", "ctranslate2"))
    for text in (steps, (tmp_path / "out/README.md").read_text()):
        assert all(part in text for part in ("--lang uz --romanize", "Moses tokenisation for uz", "rjieba: undo"))
    with pytest.raises(UserError, match="out exists"):
        export(tmp_path / "model", tmp_path / "out", "huggingface")
