"""The shapes of lines that programs print, or are written in. Each matches from a line's start."""

import re

from registry.records.vocabulary import QUOTATION
from registry.text.chinese import HAN
from registry.text.patterns import pattern

ERROR_NAME = r"(?:[a-z_][\w$]{0,40}\.){0,12}[A-Z]\w{0,60}(?:Error|Exception|Warning)"
_FILE = r"(?:[A-Za-z]:)?[\w./\\@~()\[\]-]*\w\.[A-Za-z]\w{0,6}"
_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|ERR|FATAL|CRITICAL|SEVERE)"
_CLOCK = r"\d\d:\d\d:\d\d"
_AN_ORDER = r"(?i:should|show|handle|make|use|never|always|don|please|display|return)\b"

_STACK_TRACE = (
    rf"(?:Unhandled )?{ERROR_NAME}(?: \[\w+\])?(?::|$)",
    r"Uncaught |Unhandled (?:Runtime|[Ee]xception|[Rr]ejection)",
    r"[Ss]tack ?(?:back)?trace:$|Call Stack$",
    # Python
    r'Traceback \(most|File "[^"]+", line \d|(?:[a-z_]+\.){2,}[A-Z]\w+: ',
    r"During handling of the above|The above exception was",
    # JavaScript, Java and .NET
    r"at (?:async |new )?[^\s(]+ ?(?:\[as \w+\] )?\(.*(?::\d+|Source|Method|<anonymous>|native)\)",
    r"at \S+:\d+(?::\d+)?$|at [\w.<>`]+\(.*\)(?: in .+:line \d+)?$|[\w$.<>()]+ @ \S+:\d+$",
    r"Exception in thread|Caused by:|\.\.\. \d+ (?:more|common)",
    # Go, Rust, C and Ruby
    r"panic: |goroutine \d+ \[|\S+\.go:\d+ \+0x|WARNING: DATA RACE",
    r"thread '.*panicked|#\d+ +0x|from \S+:\d+:in ",
)
_DIFF = (
    r"diff --git |@@ -\d+|(?:---|\+\+\+) (?:[ab]/|/dev/null)",
    r"index [0-9a-f]{7,}\.\.|(?:new|deleted) file mode \d|(?:<{7}|>{7}) \S",
)
_LOG = (
    # Times and levels
    rf"\[?\d{{4}}[-/]\d\d[-/]\d\d[T ]{_CLOCK}|\[?{_CLOCK}[\]., ]|[A-Z][a-z]{{2}} +\d+ {_CLOCK}",
    rf"\[ *{_LEVEL}\b[^\]]*\]|(?:\w+: )?{_LEVEL}(?: +[\[\w]|:\w|:  )|(?:level|time|ts)=\S",
    rf"\[ *\d+\.\d{{3,}}\]|[EWIF]\d{{4}} {_CLOCK}|[EWID] \(\d+\)|[EWID]/\w+ *[(:]|\[\w+ @ 0x",
    # Errors
    r"(?:fatal|remote|(?:fatal |internal compiler )?error)(?:\[\w+\]| [A-Z]+\d+)?: ",
    rf"(?:Error|ERROR|FATAL|Exception)(?: \[\w+\])?: (?!{_AN_ORDER})[^{HAN}]",
    r"(?:! )?[A-Z]\w*[A-Z]\w*[ -](?:Error|ERROR|WARNING)\b[ *]*:|\d{3} \w+_error:",
    r"[\w./-]+(?:\[\d+\])?: (?:\*\*\*|(?:fatal )?error:|line \d+:|command not found|cannot )",
    r"[\w./-]+: .*: (?:No such file|Permission denied|command not found)",
    r"Segmentation fault|exit status \d+$|Process (?:finished|completed) with",
    # Compilers and linters
    rf"{_FILE}(?::\d+:\d+(?::|$| +-? *(?:error|warning))|\(\d+,\d+\):|:\[\d+,\d+\])",
    r"\S+:\d+: (?:\w+ )?(?:error|warning|note|undefined|in |[A-Z]\w+Error)",
    r"\d+:\d+ +(?:error|warning|Error:|Warning:) |javac?: |Found \d+ errors?\b|[✖✗✘×⨯] \d",
    r"--> \S+:\d|\d* *\| *\^+(?: |$)|Failed to compile|Module not found:",
    # Test runners
    r"--- (?:FAIL|PASS|SKIP):|=== (?:RUN|CONT)|ok\s+\S+\s+(?:[\d.]+s|\(cached)",
    r"\w+_test\.go:\d+: |\?\s+\S+\s+\[no test files\]",
    r"(?:FAIL|PASS)(?:ED)?(?:\s+\S*[/.:]\S|$)|E {3,}\S|test \S+ \.\.\. ",
    r"[=_]{3,} .*(?:test|fail|pass|FAIL|ERROR).* [=_]{3,}$",
    r"(?:Tests|Test Suites|Test Files):? +\d+ (?:fail|pass)",
    # Builds and package managers
    r"npm (?:ERR!|WARN|error|warn|notice)|\d+ (?:\w+ severity )?vulnerabilit|> \S+@\d",
    r"BUILD (?:FAILED|FAILURE|SUCCESS)|FAILURE: Build|> Task :",
    r"##\[\w+\]|#\d+ (?:\d+\.\d|\[|DONE|ERROR|CACHED)",
    # Git
    r"(?:modified|deleted|new file|renamed|both modified): {2,}\S|commit [0-9a-f]{40}",
    r"""On branch \S+$|Your branch is .*'\S+'|.*\(use "git |CONFLICT \(|! \[rejected""",
    r"(?:Untracked files|Changes (?:not staged for commit|to be committed)):$",
    # Browsers and servers
    r"\S+:\d+ +(?:Uncaught|GET|POST|Warning:|Error|Failed)|Failed to load resource",
    r"(?:GET|POST|PUT|PATCH|DELETE) \S+ (?:\d{3} (?:\(|in )|net::|HTTP/)",
    r"HTTP/[\d.]+ \d{3}|\d+\.\d+\.\d+\.\d+ - ",
    # Terminals
    r"[-d][-rwx]{9}[@+.]? |[│╷╵╭╰┌⎿]|\x1b\[|.{0,30} (?:stopped|blocked) by hook:",
)
_SHELL_SESSION = (
    r"(?:\[[\w:-]+\] )?\$ [\w./~]|[❯➜] |PS [A-Z]:\\.*>|[A-Z]:\\[^>]*>",
    r"(?:\([\w.-]+\) )?\[?[\w.-]+@[\w.-]+(?:[: ][^\s$#%]*\]?)? ?[$#%](?: |$)",
    r">>> \S|(?:mysql|sqlite|irb\S*)> |In \[\d+\]:",
)
_CODE = (
    r"(?:async )?def \w+\(.*[(,:]$|class \w+(?:\(.*\))?:$",
    r"""from [\w.]+ import [\w*(]+(?:, \w+)*$|import .* from ['"]|#include ?[<"]""",
    r"(?:(?:export|pub|public|private|static|async|default) )*"
    r"(?:func|fn|function|class|interface|struct|impl|enum|type) .*\{$",
    r"(?:export )?(?:const|let|var) [\w{}\[\], ]+(?:: \S+)? = .*[;{(\[]$",
    r"(?:\} else )?(?:if|for|while|switch) .*\{$|#!/|<\?(?:php|xml)|<!DOCTYPE",
)
_DATA = (r'[\[{, ]*"[^"]+": ?(?:[\[{]|(?:".*"|[\d.-]+|true|false|null)[,}\] ]*$)',)
_TABLE = (r"\|? ?:?-{2,}:? ?(?:\| ?:?-{2,}:? ?)+\|?$", r"\+(?:-{2,}\+)+$|-{3,}(?:\+-+)+$")
_QUOTE = (r"[>＞](?![=\d]| ?\d+(?:%|[a-zA-Z]{1,2}\b))",)  # and not "> 5s is too slow"

_SURE = {
    "stack trace": _STACK_TRACE,
    "diff": _DIFF,
    "pasted log": _LOG,
    "shell session": _SHELL_SESSION,
    "code": _CODE,
    "pasted data": _DATA,
    "table": _TABLE,
    QUOTATION: _QUOTE,
}
_REASONS = tuple(_SURE)
_ANY_SURE = re.compile("|".join(f"({'|'.join(shapes)})" for shapes in _SURE.values()), re.ASCII)

# People type lines like these too.
CODE_LIKE = re.compile(
    r"""[\])}]+[;,)]*$|.*(?:[{\[(]|=>|[\w)\]'"];|\),|\}[,;]?)$"""
    r'|</?[A-Za-z!][^>]*(?:>|$)|//|/\*|\*/|"""|@\w+(?:\(.*)?$'
    r"""|[\w.\[\]'"$]+(?:, \w+)?(?:: \S+)? ?[:+|-]?= ?\S"""
    r"|(?:await |return |raise )?[\w.$]+\(.*\)$"
    r"|(?:return|import|package|using|use)(?: \S+)?(?: as \w+)?$"
    r"|(?:else|try|finally|except.*|(?:el)?if .*[=<>(\[].*|(?:for|with) \S+ (?:in|as) \S+):$"
    r"|(?:fi|done|esac)$|.*; (?:do|then)$|(?:- )?[a-z_][\w.-]*:(?: \S+)?$"
    r"|(?:SELECT|FROM|WHERE|(?:LEFT )?JOIN|(?:GROUP|ORDER) BY|INSERT INTO|CREATE TABLE) "
    r"|(?:RUN|COPY|WORKDIR|CMD|ENV) ",
    re.ASCII,
)
OUTPUT_LIKE = pattern(
    r"(?:warn(?:ing)?|error|hint|help|info|detail|reason|expected|received|actual|(?-i:note)) ?:"
    r"|= (?:note|help):|\[[\w:./ -]{2,40}\] |[✓✔✕✖✗×⨯●├└]|>? ?\d+ *[|│]"
    r"|[\^~=_─━*-]{3,}$|\.\.\.$|\|(?:.*\|)?$|\S+ {2,}\S.* {2,}\S|[^\t]{4,}\t\S"
    r"|[\w./-]+: .*(?:not found|failed|denied|refused|overflowed)"
    r"|(?:需要|找到|原因|符号|位置|错误|警告): "
)


def sure_reason(line: str) -> str | None:
    """What kind of paste a line belongs to, if nobody would type it as a sentence."""
    shape = _ANY_SURE.match(line)
    return _REASONS[shape.lastindex - 1] if shape and shape.lastindex else None
