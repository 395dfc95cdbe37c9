"""The table of what secrets look like. To cover another kind, add a row to `SHAPES` and a line to its test.

Every pattern has to stay linear in the text. So a repeat that can fail is bounded, or begins only at the start of a
word and never backtracks.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from bot.model.secret_checks import (
    CONTEXT,
    either,
    is_bank_card,
    is_credential,
    is_given,
    is_id_card,
    is_key,
    is_mixed,
    is_no_name,
    is_no_port,
    is_no_word,
    is_phone,
    is_random,
)

Span = tuple[int, int]
Validator = Callable[[str, str], bool]
"""Whether a value is a secret, given the value and the text just before it."""


@dataclass(frozen=True)
class Shape:
    name: str
    clue: str
    """A cheap pattern for the text in small letters. Without a match the shape is not looked for."""
    pattern: str
    """Each group that matches is a secret. Letters match in either case, except within `(?-i:…)`."""
    check: Validator = lambda value, before: True

    @cached_property
    def regex(self) -> re.Pattern[str]:
        # In ASCII mode a Chinese character is no part of a word, so \b holds straight after one.
        return re.compile(self.pattern, re.ASCII | re.IGNORECASE | re.MULTILINE)

    def find(self, text: str) -> Iterator[Span]:
        for match in self.regex.finditer(text):
            for start, end in match.regs[1:]:
                if start < end and self.check(text[start:end], text[max(0, start - CONTEXT) : start]):
                    yield start, end


def _after(prefixes: str, word: str) -> str:
    """Match `word` where it follows one of the prefixes, as in apikey, api_key and `api key`."""
    behind = (f"(?<={prefix}{joint}{word})" for prefix in prefixes.split() for joint in ("", "[-_. ]"))
    return f"{word}(?:{'|'.join(behind)})"


# Labels. Each is the end of a name, so `password` also covers DB_PASSWORD and spring.datasource.password.

_WORD_START = r"(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
_PASSWORD = (
    rf"(?:(?=p)(?:pass(?:word|wd|phrase|code)s?|p(?:wd|swd?)|{_WORD_START}(?:pass|pw)"
    rf"|{_after('require store key db ssh root admin user', 'pass')})|密[码碼]|口令)"
)
_KINDS_OF_KEY = """api access secret private priv account sign signing encrypt encryption decrypt aes hmac jwt app pay
    master client license auth shared session subscription admin consumer integration mch merchant ssh tls v3"""
_KEY = (
    rf"(?:secret|token|credentials?|creds|{_after(_KINDS_OF_KEY, 'key')}s?|{_WORD_START}(?:psk|cv[vc]|t?otp)"
    r"|[密秘私][钥鑰匙]|令牌|凭[证据]|授权码)"
)
_HEADER = r"(?:authorization|authentication|cookies?)"
_ENDING = either(r"key base hash value data string str text b64 base64 hex old new confirm(?:ation)? prod test dev \d")
# The lookahead only saves time.
_LABEL = (
    r"(?=p[asw]|se|to|c[orv]|ke|au|ot|[密秘私口令凭授])"
    rf"(?:{_PASSWORD}|{_KEY}|{_HEADER})(?:[_-]?{_ENDING}){{0,3}}"
)
_LABELLED = (
    r"pass|pw|psw|secret|token|cred|key|auth|cookie|psk|cv[vc]|otp|[密秘私][码碼钥鑰匙]|口令|令牌|凭[证据]|授权码"
)
# These often name something harmless, so the value has to look random.
_VAGUE_LABEL = (
    rf"(?=[kastp])(?:{_WORD_START}(?:keys?|auth|[as]k|salt|sig|sign|signature|tokens|secrets|ticket|pat|sid|session)"
    r"|(?:key|secret|session|sess)[_-]?id|(?:password|secret|token)_(?!id\b|name|type|path|file|ref)\w{1,30})"
)
_VAGUELY_LABELLED = r"key|auth|[as]k(?![a-z])|salt|sig|token|secret|password_|ticket|pat\b|sid|sess"

# Values

_QUOTE = r"""["'`]"""
_GAP = r"[ \t]{0,40}+"
_IS = rf"""{_QUOTE}?[\]*]{{0,2}}{_GAP}(?:=>|:=|->|={{1,3}}|:)(?:\*\* )?{_GAP}"""
_QUOTED = (
    r'(?:[bur]|\w{1,20}\(b?)?(?:"""((?:(?!""")[\s\S])*+)'
    r"""|"((?:[^"\\\n]|\\.|"")*+)|'((?:[^'\\\n]|\\.|'')*+)|`([^`\n]*+))"""
)
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_BRACKETED = (
    rf"""((?:\[(?:{_STRING}|\n(?=[ \t]*+["'\]])|[^\[\]"\n])*+\]?|\{{(?:{_STRING}|[^{{}}"\n])*+\}}?)[\w!@#$%^*+-]*+)"""
)
# A comma, a semicolon or an ampersand may be part of a password, unless another field follows it.
_BARE = (
    r"""(?:[^\s"'`\\,;&<)}，。；、！？（）“”‘’「」]|\\(?!["'])|["'`](?=\w)|<(?!/)"""
    r"""|[,;&)}]{1,8}+(?![\w.-]{1,40}=|User Id=|[\s"']|$))++"""
)
_VALUE = rf"(?:{_QUOTED}|{_BRACKETED}|((?:(?:Bearer|Basic) )?{_BARE}))"
_WORD = rf"(?:{_QUOTED}|((?:(?=[!-~])[^\"'`]|{_QUOTE}(?=\w))++))"
_SCHEME = either(
    r"Bearer Basic Token Digest Negotiate NTLM OAuth Api-?Key Key Bot (?-i:[A-Z][a-z]{1,20}|[A-Z][A-Z0-9-]{1,30})"
)
_WHOSE = r" (?:for|of|on)(?: [\w@.'-]{1,64}){1,3}?"
_KEY_LINE = r"[A-Za-z0-9+/]{64}"
_ADJECTIVE_ENDINGS = "ed|ng|ly|le|al|re|ry|nt|te|en|ve|rt|ld|ss|ct"


def _flag(commands: str, flag: str) -> str:
    """Match the value of one command's flag, on a command line or in a list of arguments."""
    between = r"""(?:["'], ?["']|\s)"""
    arguments = rf"""(?:{between}[^\s|"']{{0,100}}+(?:(?!{between})["'][^\s|"']{{0,100}}+){{0,4}}+){{0,24}}?"""
    return rf"\b{either(commands)}{arguments}{between}(?-i:{flag.replace(' ', between)}){_WORD}"


# Keys that show their maker, each as its prefix and the rest

_ISSUED = {
    r"AKIA|ASIA|ABIA|ACCA": r"[A-Z0-9]{16}",  # AWS
    r"LTAI|AKID|AKLT|AKTP|ALTAK-?|JDC_|STS\.": r"[A-Za-z0-9]{12}[\w-]*+",  # Alibaba, Tencent, Volcano, Baidu, JD
    r"bce-v3/": r"[\w/-]{20,}",  # Baidu
    r"AIza|GOCSPX-|ya29\.|1//0": r"[\w.-]{20,}",  # Google
    r"gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt|cbt|oas|soat)-|ATATT|ATBB|dckr_pat_": r"[\w.=-]{16,}",
    r"xox[a-z][-.]|xapp-|xwfp-": r"[\w.-]{10,}",  # Slack
    r"SEC": r"[0-9a-f]{32,}",  # a DingTalk robot's signing secret
    r"[tua]-": r"(?=[\w.]{0,40}[A-Z])(?=[\w.]{0,40}\d)[\w.]{30,}|[0-9a-f]{40}",  # Feishu's access tokens
    r"[sr]k_(?:live|test)_|whsec_|sq0(?:atp|csp)-|shp(?:at|ss|ca|pa)_": r"[\w+/=-]{16,}",  # Stripe, Square, Shopify
    r"sk-": r"(?=[\w-]{0,40}(?:[A-Z]|[a-z0-9]{16}))[\w-]{16,}",  # OpenAI, Anthropic, DashScope, DeepSeek and others
    r"hf_|gsk_|xai-|pplx-|r8_|nvapi-|tvly-|lsv2_pt_|npm_|ntn_|secret_|sbp_|lin_api_|figd_": r"[A-Za-z0-9]{24}[\w-]*+",
    r"pypi-AgE|hv[sbr]\.|glsa_|glc_|sntry[su]_|NRAK-|PMAK-|do[opr]_v1_|dp\.(?:st|pt)\.|tskey-": r"[\w.+/=-]{20,}",
    r"s\.": r"(?=[A-Za-z]{0,23}\d)[A-Za-z0-9]{24}\b",  # Vault, before 1.10
    r"SG\.": r"[\w-]{16,32}\.[\w-]{16,}",  # SendGrid
    r"SK|dapi|key-": r"[0-9a-f]{32}\b",  # Twilio, Databricks, Mailgun
    r"AGE-SECRET-KEY-1|AKCp|cmVmdGtu": r"[A-Za-z0-9]{30,}",  # age, Artifactory
    r"LS0tLS1CRUdJTi|eyJhdXRocyI6|b3BlbnNzaC1rZXk": r"[A-Za-z0-9+/=]{20,}",  # base64 of PEM, Docker's and SSH's files
    r"\$(?:2[abxy]|[156y]|apr1|argon2i?d?)\$|pbkdf2_sha256\$": r"[\w./$=,+]{20,}",  # password hashes
}
_ISSUED_KEY = "|".join(f"(?:{prefix})(?:{rest})" for prefix, rest in _ISSUED.items())

_DIGITS = r"[0-9][0-9 -]{9}"


def _number(pattern: str) -> str:
    """On its own: not part of a longer id, of a decimal or of a measurement."""
    return rf"(?<![a-z0-9#])(?<!\w[-.])({pattern})(?!\w|[-.]\w| ?(?:bytes|[nm]s)\b)"


# fmt: off
SHAPES = [
    # Known by their own form
    Shape("issued key", r"[!-~]{15}", rf"(?<![a-z0-9])((?-i:{_ISSUED_KEY}))"),
    Shape("Muster's token", r"muster_pat_", r"(muster_pat_[0-9a-f]+)"),
    Shape("JWT", r"eyj", r"(?<![a-z0-9])((?-i:eyJ)(?:[\w-]{5,}+(?:\.[\w-]*+){2,4}))|(?-i:eyJ)[\w-]*+"),
    Shape("Zhipu key", r"\.[a-z0-9]{16}", r"\b([0-9a-f]{32}\.[a-z0-9]{16})\b"),
    Shape("Entra secret", r"q~", r"(?<![\w~.-])([\w~.-]{3}\dQ~[\w~.-]{30,})"),
    Shape("Telegram token", r":aa", r"(?<!\d)(\d{8,10}:(?-i:AA)[\w-]{30,})"),
    Shape("private key", r"private key",
          r"(-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-{4,5}"
          r"[\s\S]*?(?:-{4,5} ?END [A-Z0-9 ]{1,50}-{4,5}|\Z))"),
    # The tail of a log may begin in the middle of a key.
    Shape("end of a private key", r"private key",
          rf"\A((?:(?=[^\n]{{0,100}}?{_KEY_LINE})[^\n]*+\n){{0,100}}+(?:[^\n]{{0,200}}\n)??[^\n]{{0,100}}"
          r"-----END [A-Z ]{0,30}PRIVATE KEY-----)"),
    Shape("private key in base64", r"mii",
          r"\b((?-i:MII)[a-z0-9+/]{3}(?-i:IBA[AD])[a-z0-9+/=]{40,}+(?:\n[a-z0-9+/=]{20,}+)*+)"),

    # In an address
    Shape("URL password", r"@", r"""://[^\s/:"]{0,200}+:([^\s"]{1,300})@(?!sha256:)""", is_no_port),
    Shape("URL token", r"@", r"://([\w.~-]{8,300}+)@", is_random),
    Shape("Go DSN", r"@(?:tcp6?|unix)?\(", r"(?<![\w.-])[\w.-]{1,64}+:(?!//)(\S{1,128})@(?:tcp6?|unix)?\("),
    Shape("password at a host", r"@(?!sha256)[\w.-]{1,100}:\d",
          r"(?<![\w.:-])(?!jdbc:)[\w.-]{1,64}+:(?!//)(\S{1,128})@(?!sha256)[\w.-]{1,100}+:\d{2,5}\b", is_no_port),
    Shape("password at a name", r"@(?!sha256)", r"\w[:/]([^\s:/@]{8,128}+)@(?!sha256)", is_random),
    Shape("Oracle login", r"oracle|sqlplus|expdp|impdp",
          rf"(?:jdbc:oracle:\w{{1,8}}:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{{1,64}}/(?:{_QUOTED}|([^\s@]++))"),
    Shape("pgpass line", r":5432:", r":5432:[\w*-]{1,64}:[\w*-]{1,64}:(\S+)"),
    Shape("webhook", r"hook",
          r"(?:hooks\.slack(?:-gov)?\.com|/open-apis/bot/(?:v2/)?hook|/trigger-webhook|\.dingtalk\.com/webhook/flow"
          r"|discord(?:app)?\.com/api/webhooks|\.office\.com/webhook(?:b2)?|hooks\.zapier\.com)/([\w/@.%-]++)"),
    Shape("signed URL", r"[?&]",
          r"""[?&](?:sig|sign|[\w-]{0,10}signature|key|session|response_code|auth)=([^\s&"'<>，。\\]++)"""),
    Shape("OAuth code", r"[?&]", r"[?&]code=([\w./%-]++)", is_random),

    # After a label
    Shape("assignment", _LABELLED, rf"(?<!--- ){_LABEL}{_IS}{_VALUE}", is_given),
    Shape("vague assignment", _VAGUELY_LABELLED,
          rf"{_VAGUE_LABEL}(?:{_IS}|>| ?[是为][: ]{{0,2}})\[?b?{_QUOTE}?([\w+/=.:~!@#$%^*-]++)", is_random),
    Shape("session id", r"sess", rf"sess(?:ion)?[_-]?id{_IS}{_QUOTE}?([\w%.:-]++)", is_no_word),
    Shape("user and password", r"auth|cred",
          rf"""(?:auth|credentials?)(?: ?= ?)?\(["'][^"'\n]{{1,64}}["'], ?{_QUOTED}"""),
    Shape("list of secrets", r"tokens|secrets", rf"(?:tokens|secrets){_IS}{_BRACKETED}", is_given),
    Shape("authorization", r"authori|authent",
          rf"""(?:authorization|authentication){_IS}({_SCHEME} [^\s"',]++(?:(?<==)"[^"\n]*+")?+"""
          r"""(?:, ?[\w-]{1,40}=(?:"[^"\n]*+"|[^\s"',]*+))*+)""", is_credential),
    Shape("cookies", r"cookie",
          rf"""cookies?{_IS}((?:[\w.-]{{1,100}}+=(?:"[^"\n]*+"|[^\s"';]*+)(?:; ?(?=[\w.-]{{1,100}}+=))?)++)"""),
    Shape("bearer", r"bearer", r"\bbearer[ +]{1,3}([\w.~+/=-]++)", is_no_word),
    Shape("basic", r"basic ", r"\bbasic ([a-z0-9+/]{8,}+={0,2})", is_random),
    Shape("passphrase on a line", r"pass|pw",
          rf"""^[ \t-]{{0,40}}+(?<!--- )[\w.-]{{0,64}}{_PASSWORD}(?:: | = )([^\s"'\[=:][^\n=:，。]*+)$""",
          lambda value, before: is_given(value.split(" ")[0], before)),
    Shape("connection string", r"; ?p", r"""; ?(?:password|pwd)=([^;\n"'{]{1,100}+);"""),
    Shape("block under a label", r": [|>]",
          rf"{_LABEL}: [|>][-+]?\n[ \t]++(\S.*+(?:\n[ \t]++(?![\w.-]{{1,64}}:\s)\S.*+)*+)"),
    Shape("lines under a label", r"[:\x80-\uffff] *+\n",
          rf"{_LABEL}s?(?:是|为|如下)?(?::|(?<![ -~])){_GAP}\n{_GAP}(- [^\s:]++(?:\n{_GAP}- [^\s:]++)*+|[^\s:]++)$",
          is_no_name),
    Shape("XML element", r"</",
          rf"{_LABEL}(?:{_QUOTE}| [^<>\n]{{1,200}}+)?>\s{{0,40}}+"
          r"(?:<!\[CDATA\[((?:(?!\]\]>).)*+)|([^<>\s][^<>\n]*+)(?=\s{0,40}</))"),
    Shape("name and value", r"val|<string",
          rf"""{_LABEL}{_QUOTE}?(?:[,;\s]{{1,60}}+(?:"?(?:type|id|class)"?{_IS}"[\w -]{{1,40}}"[,\s]{{1,60}}+){{0,3}}"""
          rf"{_QUOTE}?(?:parameter|rejected)?val(?:ues?)?{_IS}(?:[|>]-?\n{_GAP})?{_VALUE}"
          r"|</(?:name|key)>\s{0,60}+<(?:value|string)>([^<]++))", is_given),
    Shape("Spring's rejected value", r"rejected value", rf"{_LABEL}': rejected value {_BRACKETED}"),
    Shape("value and name", r"value",
          rf"""value{_IS}(?:"((?:[^"\\\n]|\\.){{1,300}}+)"|'([^'\n]{{1,300}}+)'|(?<=- value: )(\S{{1,300}}+))"""
          rf"[,\s]{{1,60}}+{_QUOTE}?(?:name|key){_IS}{_QUOTE}?[\w.-]{{0,64}}{_LABEL}\b(?!-)"),
    # Not the next name in a list of fields, the next key of an object, or the next flag.
    Shape("pair", r"""["'],""",
          rf"""{_LABEL}["'],\s{{0,40}}+(?=b?["'](?![a-z_]{{1,40}}["'] ?[,\]]|[^"'\n]{{1,64}}["'] ?:|-)){_QUOTED}"""),
    Shape("PHP's serialised field", r'";s:', rf'{_LABEL}";s:\d{{1,4}}:{_QUOTED}'),
    Shape("list in a list", r"\[\[", rf"{_LABEL}{_IS}\[{_BRACKETED}"),
    Shape("form field", r"form-data", rf'{_LABEL}"\n\n(.++)'),

    # In a sentence
    Shape("Chinese sentence", r"[是为成]|如下|[）)]:",
          rf"{_LABEL} ?(?:[（(][^）)\n]{{1,20}}[）)])?(?:[就还也都已经被默认的值 ]{{0,4}}"
          rf"(?:是|为|(?:改|换|设置?|重置|更新|修改|变更)[成为]了?)|如下|(?<=[）)])(?=:))[:， ]{{0,3}}+{_WORD}",
          lambda value, before: len(value) > 2 and is_given(value, before)),
    Shape("loose Chinese sentence", r"[是为成用]",
          rf"{_LABEL}(?:(?!错误|失败|用户|账号|服务|接口|原因|因为|算法)[一-龥，]){{0,10}}"
          rf"[是为成用][: ]{{0,2}}+{_WORD}",
          is_mixed),
    Shape("value before its label", r"[这那]个|作为|是新?的?[密秘口]|is (?:the|my|our) ",
          rf"(?<![!-~])([!-~]{{6,64}}+)(?: ?(?:[这那]个|作为|是新?的?)| is (?:the|my|our) (?:new )?){_LABEL}"
          r"(?!服务|接口| service)", is_mixed),
    Shape("English sentence", _LABELLED,
          rf"{_LABEL}(?:{_WHOSE}:|(?:{_WHOSE})?"
          rf"(?: (?:is|was|has been|now|still|set|reset|changed|to)){{1,4}}+(?<!reset)(?<!changed):?) {_WORD}",
          is_no_name),
    Shape("password that is a word", r"pass|pw",
          rf"{_PASSWORD} is ([a-z0-9-]{{6,64}}+)(?<!{_ADJECTIVE_ENDINGS})(?! ?\w)", is_given),
    Shape("password and a word", r"pass|pw|psw|auth|密[码碼]|口令",
          rf"(?<![a-z]-)(?:{_PASSWORD}|masterauth){_GAP}(?:，|[|-] )?(?<![!-~])(?![:=(]){_WORD}", is_no_name),
    Shape("key and a word", _LABELLED, rf"(?:{_KEY}|\b[as]k) ?(?<![!-~])b?{_QUOTE}?([\w+/=.-]++)", is_key),
    Shape("account and password", r"密码|[账帐]号|/password|cred",
          r"(?:[账帐]号|(?:[账帐]号|用户名?|user(?:name)?)[/和、]?(?:密码|password)|credentials)(?:是|为|:| is)? ?"
          rf"[\w@.-]{{1,64}}+ ?/ ?{_WORD}", is_no_name),
    Shape("one-time code", r"[验校]|code|pin",
          r"""(?:[验校][证验]码|(?:verification|verify|sms)[ _]?code|\bpin)(?:[是为:="' ]|is){1,5}(\d{4,8})\b"""),

    # On a command line
    Shape("long flag", r"(?<![\w-])-", rf"(?<![\w-])--?(?=\w)[\w.-]{{0,40}}{_LABEL}[ \t]{{1,9}}+(?!-){_WORD}"),
    Shape("vague flag", r"--", rf"--(?:[\w-]{{0,40}}-)?{_VAGUE_LABEL} {_WORD}", is_random),
    Shape("argument", r"htpasswd|rabbitmqctl|vault login",
          rf"(?:htpasswd -\w{{1,5}}(?: \S{{1,100}}){{1,2}}|rabbitmqctl \w{{1,20}} \S{{1,64}}|vault login) (?!-){_WORD}",
          is_no_name),
    Shape("flag in a YAML list", r"- -", rf"- --?[\w.-]{{0,40}}{_LABEL}\n{_GAP}- (?!-){_WORD}"),
    Shape("-pPASSWORD", r"-p", _flag(r"mysql\w{0,10} mariadb(?:-dump)? 7za? rar unrar", r"-p(?!revious\b)")),
    Shape("-p PASSWORD", r"-p", _flag(r"sshpass login mongo(?:sh|dump|restore|export|import) cqlsh", "-p ?")),
    Shape("-u USER -p PASSWORD", r"\s-p", rf"\s-u ?[\w@.-]{{1,64}} -p ?(?!\d+:|-){_WORD}", is_no_word),
    Shape("-P PASSWORD", r"-p", _flag(r"sqlcmd bcp (?:un)?zip mosquitto_[ps]ub ipmitool", "-P ?")),
    Shape("-a PASSWORD", r"-a", _flag(r"(?:redis|valkey)-(?:cli|benchmark)", "-a ")),
    Shape("-w PASSWORD", r"-w", _flag(r"ldap[a-z]{3,7}", "-w ")),
    Shape("-k KEY", r"-k", _flag(r"o[sb]sutil(?:64)? openssl", "-k(?: |=)")),
    Shape("-b COOKIES", r"-b", _flag("curl", "-b ")),
    Shape("USER:PASSWORD", r"\s-",
          rf"""\s(?:-u|--(?:proxy-)?user|--auth|--creds)[ =]?{_QUOTE}?"""
          r"""[\w@.-]{0,64}+[:%](?!\d{1,5}\b)([^\s"']++)"""),
    Shape("piped password", r"echo ",
          r"""\becho (?:-n )?["']?([^\s"'|]{1,200}+)["']? ?\|[^|\n]{0,200}?(?:--password-stdin|passwd)"""),
    Shape("Redis AUTH", r"auth", rf"""\b(?-i:AUTH)"? (?:"?(?-i:[a-z]{{1,30}})"? )?{_WORD}""", is_no_name),

    # In SQL
    Shape("IDENTIFIED BY", r"identified",
          r"\bidentified (?:with \w{1,40} )?(?:by|as) (?:password )?"
          rf"(?:{_QUOTED}|(?-i:(?<=BY )|(?![a-z]++\b(?!;)))([^\s;]++))"),
    Shape("PASSWORD '…'", r"password",
          rf"""password(?:(?: for \S{{1,100}} ?= ?| )(?='|password\()|\(|: \w{{1,9}} = ){_QUOTED}"""),
    Shape("key of an SQL function", r"crypt\(",
          rf"\b(?:aes|des|pgp_sym)_(?:en|de)crypt\([^,\n]{{1,200}}+, ?{_QUOTED}"),
    Shape("inserted row", r"values",
          rf"""[(, `"_]{_LABEL}[`"]?(?:,[\w, `"]{{0,500}}+)?\)\s{{0,9}}values ?\((?![?$:%])([^;\n]++)"""),

    # Personal numbers
    Shape("labelled number", _DIGITS,
          r"(?:phone|mobile|\btel|id_?card|(?:bank|credit)[_ ]?card|card[_ ]?n(?:o|um|umber)"
          r"|手机|电话|身份证|证件|(?:银行|信用|储蓄|借记|张)卡|卡号)(?:[_ ]?(?:no|num|number)|号码?)?"
          r"""[是为:="' ]{0,5}(\+?\d(?:[ -]?\d){9,18}x?)(?!\w)"""),
    Shape("Chinese mobile", _DIGITS,
          _number(r"(?:(?:\+|00)?86[ -]?)?1[3-9]\d(?:\d{8}|[ -]\d{4}[ -]\d{4})"), is_phone),
    Shape("Chinese id card", _DIGITS,
          _number(r"[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dx]"), is_id_card),
    Shape("bank card", _DIGITS, _number(r"\d{15,19}|\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{5}"), is_bank_card),
    Shape("long bank card in fours", _DIGITS, _number(r"\d{4}(?:[ -]\d{4}){3}[ -]\d{1,3}"), is_bank_card),
]
# fmt: on

_BY_CLUE = [
    (re.compile(clue), [shape for shape in SHAPES if shape.clue == clue])
    for clue in dict.fromkeys(shape.clue for shape in SHAPES)
]


def find_secrets(text: str) -> Iterator[Span]:
    """The spans may overlap, and come in no order."""
    small = text.lower()
    for clue, shapes in _BY_CLUE:
        if clue.search(small):
            for shape in shapes:
                yield from shape.find(text)
