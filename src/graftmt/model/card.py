"""The model card that goes with an export: use, limits, training data and scores."""

import json

from graftmt.markup import markdown_text
from graftmt.model.folder import Model
from graftmt.text.languages import is_chinese, language
from graftmt.text.romanize import romanizable

_SEARCH = {"beam": "beam_size", "length_penalty": "length_penalty", "no_repeat": "no_repeat_ngram_size"}
_USE = {
    "huggingface": """from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

tokenizer, model = AutoTokenizer.from_pretrained("."), AutoModelForSeq2SeqLM.from_pretrained(".")
outputs = model.generate(**tokenizer(sentences, return_tensors="pt", padding=True))
translations = tokenizer.batch_decode(outputs, skip_special_tokens=True)""",
    "ctranslate2": """import ctranslate2
from sentencepiece import SentencePieceProcessor

source, target = SentencePieceProcessor("source.spm"), SentencePieceProcessor("target.spm")
pieces = source.encode(sentences, out_type=str)
results = ctranslate2.Translator(".").translate_batch(pieces, {search})
translations = [target.decode_pieces(result.hypotheses[0]) for result in results]""",
}


def missing_steps(model: Model) -> list[str]:
    """What `graftmt translate` does around the network that neither export format can hold."""
    source, target = model.source, model.target
    latin = " --romanize" * (source.rules.romanize and language(source.lang) in romanizable())
    steps = [f"Spelling rules: pass the input through `graftmt normalize --lang {source.lang}{latin}`."]
    for words, duty in ((source, "apply it to the input"), (target, "undo it on the output")):
        if is_chinese(words.lang) and words.rules.segmenter:
            steps.append(f"Chinese word segmentation by {words.rules.segmenter}: {duty}.")
        elif not is_chinese(words.lang) and words.rules.tokenize:
            steps.append(f"Moses tokenisation for {words.lang}, without escaping: {duty}.")
    if source.rules.lowercase:
        steps.append("Lower-casing: apply it to the input.")
    return [*steps, f"Splitting long lines: give one sentence at a time, of at most {model.usual['tokens']} pieces."]


def model_card(model: Model, kind: str) -> str:
    langs = [language(words.lang) for words in (model.source, model.target)]
    data = dict.fromkeys(
        f"{'-'.join(corpus['langs'])}: {corpus['pairs']:,} {'synthetic ' * ('synthetic' in corpus)}pairs."
        for stage in model.history
        for corpus in stage.get("corpora", [])
    )
    data |= dict.fromkeys(credit for stage in model.history for credit in stage.get("credits", []))
    if any(stage["stage"] == "pretrained" for stage in model.history):
        data["It starts from a Marian checkpoint, whose own data and licence apply too."] = None
    search = ", ".join(f"{_SEARCH[key]}={value!r}" for key, value in ({"beam": 4} | model.decoding).items())
    sections = {
        "Use": f"In this folder, with a list of `sentences`:\n\n```python\n{_USE[kind].format(search=search)}\n```",
        "What this format does not hold": _bullets(missing_steps(model)),
        "Training data": _bullets([markdown_text(line) for line in data] or ["None is recorded."]),
        "Scores": _scores(model),
    }
    head = f"---\nlanguage: {json.dumps(langs)}\npipeline_tag: translation\n---\n\n# {langs[0]} to {langs[1]}\n"
    return head + "".join(f"\n## {title}\n\n{text}\n" for title, text in sections.items())


def _bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _scores(model: Model) -> str:
    if not model.history or model.history[-1]["stage"] != "best":
        return "None is recorded: only the models in a study's `best` folder carry their scores."
    method, scores = model.history[-1]["method"], model.history[-1]["scores"]
    return (
        f"Trained with graftmt, by the method `{method}`. On {scores['test_pairs']:,} test pairs:\n\n"
        f"- BLEU {scores['bleu']:.1f} (`{scores['bleu_signature']}`)\n"
        f"- chrF {scores['chrf']:.1f} (`{scores['chrf_signature']}`)"
    )
