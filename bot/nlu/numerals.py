"""Numbers in digits, in Chinese and in English."""

from functools import lru_cache

from cn2an import cn2an

_ONES = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
ENGLISH = {word: value for value, word in enumerate(_ONES + _TEENS)} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS)
}

# Only well-formed numerals match: 两三 is "two or three", which cn2an would read as 23.
_DIGIT = "[一二两三四五六七八九]"
_BELOW_100 = f"(?:{_DIGIT}?十|[廿卅]){_DIGIT}?|{_DIGIT}"
_BELOW_1000 = f"{_DIGIT}百(?:零{_DIGIT}|{_DIGIT}十{_DIGIT}?|{_DIGIT})?|{_BELOW_100}"
_CHINESE = f"(?:零|{_DIGIT})点{_DIGIT}(?=秒|倍|个?小时)|{_DIGIT}千(?:{_DIGIT}百)?|{_BELOW_1000}|零|俩|仨"
_COLLOQUIAL = str.maketrans({"俩": "二", "两": "二", "仨": "三", "廿": "二十", "卅": "三十"})

_UNIT = "|".join(_ONES[1:])
_TENS_AND_UNITS = f"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_UNIT}))?|{'|'.join(_TEENS + _ONES)})"
_IN_WORDS = f"(?:(?:{_UNIT}|a) hundred(?: (?:and )?{_TENS_AND_UNITS})?|{_TENS_AND_UNITS})(?![a-z])"

NUMERAL = rf"(?:[0-9]{{1,9}}(?:\.[0-9]{{1,3}})?|{_CHINESE}|{_IN_WORDS})"


@lru_cache(maxsize=1024)
def value_of(numeral: str) -> float:
    """The value of anything that `NUMERAL` matches."""
    if numeral[0].isdigit():
        return float(numeral)
    if numeral.isascii():
        hundreds, _, rest = numeral.replace("-", " ").rpartition(" hundred")
        return 100 * ENGLISH.get(hundreds, bool(hundreds)) + sum(ENGLISH.get(word, 0) for word in rest.split())
    return float(cn2an(numeral.translate(_COLLOQUIAL), "normal"))
