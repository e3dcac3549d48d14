"""Whether words say in themselves that they are to hold from now on."""

from registry.text.patterns import pattern

_OUTRIGHT = (
    r"\b(?:from (?:now|here|this point|today) on(?: out|wards?)?|(?:going|moving) forwards?"
    r"|henceforth|starting (?:now|today)|ever again)\b"
    r"|^(?:in (?:the )?future|for future reference|as a (?:general )?rule)\b"
    r"|(?:^|(?<=[，,]))(?:请|你|我们|咱们|那|记住|记得){0,2}"
    r"(?:[以往今]后|从(?:现在|今天)(?:起|开始)|从今[以往]后)"
)
_PARTICIPLE = r"\w+(?:[^e\W]ed|(?:tt|dd|[ekvz])en|own)"
# These also describe a product: "never show the banner", 登录以后都跳到首页.
_LOOSELY = (
    r"^(?:(?:please|you|we|should|must|make sure|remember|to) ){0,4}"
    rf"(?:always|never)(?! ?(?:mind|the|{_PARTICIPLE})\b)|, never\b|^stop \w+ing\b"
    r"|\b(?:not|don['’]?t) ever\b|^remember(?:[:,]| that|$)"
    r"|\bin future\b|^next time\b(?! the| it)|\bnext time$"
    r"|^请?(?:永远|始终|一律|再也 ?(?:不[要许准]|别|$)|下[次回]|之后都|记住(?=[ ，,：:]|$))"
    r"|^[请你]?每次.{1,12}[都必]|[以往]后[都一统别不]|今后|从现在起"
)
_SAYS_OUTRIGHT, _SAYS_LOOSELY = pattern(_OUTRIGHT), pattern(_LOOSELY)
_ONLY_A_MARKER = pattern(rf"(?:{_OUTRIGHT}|{_LOOSELY})[ ,:，：]*")
_MUSING = pattern(
    r"^(?:what|how|why)\b|\b(?:might|maybe|we may)\b|可能|也许|考虑|再说|以后再(?!也)|什么好|怎么办"
)
# The speaker is the one who is to do something. To wish to see or hear a thing is to ask for it.
_OWN_PLAN = pattern(
    r"(?:^|, |\b(?:on|forward|today|time) )i(?:['’]ll| will|(?:['’]m| am) (?:going to|gonna)"
    r"| (?:want|plan) to)\b(?! (?:see|hear|need|expect)\b)"
    r"|(?:^|[，,后起始])我(?:[以往今]后|(?:一定|也|就)?(?:想|要|会|打算|准备))(?!.?.?[看听求])"
)
_LISTENER = pattern(r"\byour?\b|[你您请]")


def is_only_a_marker(words: str) -> bool:
    """As "from now on" is, when it was parted from the clause that it opens."""
    return _ONLY_A_MARKER.fullmatch(words) is not None


def lasts_outright(words: str) -> bool:
    return bool(_SAYS_OUTRIGHT.search(words)) and _is_meant(words)


def lasts_loosely(words: str) -> bool:
    return bool(_SAYS_LOOSELY.search(words)) and _is_meant(words)


def _is_meant(words: str) -> bool:
    is_own_plan = _OWN_PLAN.search(words) and not _LISTENER.search(words)
    return not (is_own_plan or _MUSING.search(words) or is_only_a_marker(words))
