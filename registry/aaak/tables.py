"""The format's fixed vocabulary. Order matters: codes are listed as their rows match."""


def _rows(listing: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Read "code: trigger, trigger; code: …"."""
    rows = (row.split(":") for row in listing.split(";"))
    return tuple((code.strip(), tuple(map(str.strip, words.split(",")))) for code, words in rows)


EMOTION_TRIGGERS = _rows("""
    determ: decided, determined; convict: prefer, confident; anx: worried, anxious, concern;
    excite: excited; frust: frustrated; confuse: confused; love: love; rage: hate; hope: hope;
    fear: fear; trust: trust; joy: happy, joy; grief: sad, grief; surpr: surprised;
    grat: grateful; curious: curious; wonder: wonder; relief: relieved; satis: satisf;
    grief: disappoint; vul: vulnerable; tender: tender; raw: honest; doubt: doubt;
    exhaust: exhaust; warmth: warm; humor: humor, funny; peace: peace; despair: despair;
    passion: passion;

    determ: 决定, 确定; anx: 担心, 焦虑; excite: 兴奋; frust: 沮丧; confuse: 困惑; joy: 开心, 高兴;
    grief: 悲伤; surpr: 惊讶; grat: 感恩, 感谢; curious: 好奇; trust: 信任; hope: 希望;
    fear: 恐惧, 害怕; satis: 满意; grief: 失望; relief: 轻松, 放心; love: 爱; rage: 恨; fear: 怖惧;
    peace: 平静; despair: 绝望; passion: 热情; doubt: 怀疑; exhaust: 疲惫
""")

FLAG_TRIGGERS = _rows("""
    DECISION: decid, chose, switch, migrat, replace, recommend, because;
    ORIGIN: found, create, start, born, launch, first time;
    CORE: core, fundamental, essential, principle, belief, always;
    PIVOT: turning point, changed everything, realized, breakthrough, epiphany;
    TECHNICAL: api, database, architecture, deploy, infrastructure, framework, server, config, auth;
    SENSITIVE: token, password, secret, credential, private, sensitive, pii;

    DECISION: 决定, 选择, 切换, 迁移, 替换, 推荐, 因为;
    ORIGIN: 创建, 创立, 开始, 第一次;
    CORE: 核心, 基本, 原则, 信念;
    PIVOT: 转折, 突破, 顿悟;
    TECHNICAL: 接口, 数据库, 架构, 部署, 框架, 服务器, 配置, 认证;
    SENSITIVE: 密码, 密钥, 凭证, 隐私
""")

FLAGS = tuple(dict.fromkeys(flag for flag, _ in FLAG_TRIGGERS))


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


# A word before one of these is a verb, however rare it is: "Marinate the tofu".
OBJECT_OPENERS = _words("""
    a an the this that these those my your our their his her its all any each every some
    it them me us
""")

# The format's own few, and the other words that say nothing of a subject: the closed classes, their
# contractions as they are typed in haste, and the lightest verbs and adverbs.
STOP_WORDS = OBJECT_OPENERS | _words("""
    he him she they we you mine ours yours itself myself yourself one ones other others another both
    either neither none no much many more most few less such same own anything something everything
    nothing anyone someone everyone what which who whom whose when where why how whatever whenever
    about above across after against along among around as at before behind below between by down
    during for from in inside into like of off on onto out over per since than through to
    under until
    up upon via vs with within without based
    and or but nor so if then else because although though while whether unless however otherwise
    am is are was were be been being do does did done doing have has had having can cannot could may
    might must shall should will would dont doesnt didnt cant wont isnt arent im ive lets
    thats whats
    not never always also just only even ever still yet already again now here there too very really
    actually maybe perhaps probably instead rather quite well once etc please pls ok okay yes yeah
    nah thanks hmm oh
    use uses used using get gets got go goes going let make makes sure need needs want wants think
    seem seems try thing things

    我们 你们 他们 她们 它们 这个 那个 这些 那些 为什么 怎么 什么 因为 所以 但是
    不要 不能 不用 不会 不是 没有 是否 是不是 有没有 能否 能够 可能 应该 需要 必须 还有 就是 进行
    使用 觉得 看看 出来 起来 时候 东西
""")
