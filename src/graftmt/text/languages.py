"""What a language code implies. `zh`, `zho_Hans`, `zh_CN` and `cmn` are one language."""

from functools import cache

import langcodes

# Scripts written without spaces between words.
_UNSPACED = {"Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"}


@cache
def _parse(code: str) -> tuple[str, str]:
    """The language and its script. A code that no standard knows stands for itself, in no known script."""
    try:
        tag = langcodes.Language.get(langcodes.standardize_tag(code, macro=True))
    except ValueError:
        return code.lower(), ""
    return tag.language or code.lower(), tag.maximize().script or ""


def language(code: str) -> str:
    return _parse(code)[0]


def same_language(first: str, second: str) -> bool:
    return _parse(first) == _parse(second)


def is_chinese(code: str) -> bool:
    return _parse(code)[1] in ("Hans", "Hant")


def is_simplified_chinese(code: str) -> bool:
    return _parse(code)[1] == "Hans"


def bleu_tokenizer(code: str) -> str:
    """The name of sacreBLEU's tokeniser for text in this language."""
    if is_chinese(code):
        return "zh"
    return "char" if _parse(code)[1] in _UNSPACED else "13a"
