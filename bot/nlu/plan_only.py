"""Finds the words that say to plan a change only, or not to run it. Wherever they stand, they make it a what-if."""

import re

# A negation counts only as a whole clause, since "cron jobs don't run" and 定时任务不执行 are complaints.
_START = r"""(?:^|[,;:.!?(\[\n"'-]|\b(?:but|and|please|pls|just)\b|但是?) *"""
_END = r"""(?= *(?:$|[,;:.!?)\]\n"-]|'(?!s\b)|(?:but|and|please|pls|thanks)\b))"""
_END_ZH = r"[哈啊呀哦吧]?(?![\u3400-\u9fff])"

_RUN = "(?:(?:run|apply|do|touch)(?:n?ing)?|execut(?:e|ing|ion)|chang(?:es?|ing)|act(?:ion)?|go ahead)"
_IT = "(?: (?:it|this|that|anything|yet|now|for now|for real))*"
_PLAN = "(?:plan(?:ning)?|draft|preview|proposal|dry[ -]?run)"
_RUN_ZH = "(?:执行|运行|跑|做|动手|上线|操作|下发|应用|落地|实施|变更)"
_DONT_ZH = "(?:别|不要|不用|不必|不需要?|无需|无须|勿|甭|暂不|先不|不许|禁止)"
_REALLY_ZH = "(?:真的?|真正|实际)"
_PLAN_ZH = "(?:计划|方案|规划|预案|预览|步骤|命令)"

_FORMS = (
    rf"{_START}(?:don'?t|do not|never|no need to|no|skip|hold|nothing should)"
    rf"(?: (?:actually|really|the|any|actual|real))* {_RUN}{_IT}{_END}",
    rf"\b(?:without|(?:take|make) no)(?: (?:actually|really|any))* {_RUN}{_IT}{_END}",
    rf"\b(?:{_PLAN}|review|show|display|check|validate|describe|explain|print|commands?|propose)[ -]?only\b",
    rf"\b(?:just|only)(?: (?:want|need|to|see|show|print|give|tell|me|the|an?))*"
    rf" (?:{_PLAN}|commands?|kubectl|steps|asking|checking|wondering|pretend(?:ing)?){_IT}{_END}",
    r"\b(?:just curious|what you(?:'d| would) do|mock run)\b",
    r"^\W*(?:not now|not yet|hold off|先?别动|先不动?) *[:\]]",
    rf"{_START}(?:(?:write|need|want|give|show|make|me|the|an?|as) )*"
    rf"(?:{_PLAN}|pretend|hypothetical(?:ly)?|what[ -]?if|no-?op|dry)(?: (?:it|first|mode))*{_END}",
    rf"{_START}(?:not for real|(?:read|test|fyi|rehearsal|simulat\w+)[ -]only|fake it|hands off|leave it un\w+){_END}",
    r"(?<![\w-])--(?:dry-?run|plan|check|noop|no-(?:apply|execute|run))\b",
    # 回滚先不做 puts off only the rollback.
    rf"(?<!回滚|重启|扩容|缩容){_DONT_ZH}(?:先|急着|去|直接|立即|马上|{_REALLY_ZH})*{_RUN_ZH}(?:任何(?:变更|操作|改动))?{_END_ZH}",
    rf"(?:{_DONT_ZH}|不){_REALLY_ZH}[\u3400-\u9fff]{{1,2}}{_END_ZH}",
    rf"(?:{_START}|[只仅光纯](?!有)[\u3400-\u9fff]{{1,6}}|{_PLAN_ZH}|一下|看看)不做?{_RUN_ZH}(?!了)",
    rf"[只仅光纯][是要想出给我看做写列生成打印个一下]{{0,5}}(?:{_PLAN_ZH}|问问|校验|供参考|测试一?下?语法)",
    rf"{_PLAN_ZH}(?:就行|就好|就够|即可)",
    rf"{_START}(?:(?:{_PLAN_ZH}|只读)模式|干跑|空跑|预演|预览|试运行){_END_ZH}",
    "^先看看?会(?:怎么?样|咋样|如何)",
)
_PLAN_ONLY = re.compile("|".join(_FORMS))


def plan_only_in(folded: str) -> list[tuple[int, int]]:
    """Where each such phrase starts and ends."""
    return [match.span() for match in _PLAN_ONLY.finditer(folded)]
