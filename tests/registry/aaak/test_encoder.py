import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import registry
from registry.aaak import Document, Header, compress, decode, parse, verify
from registry.aaak.encoder import annotate
from registry.aaak.entities import derived_code
from registry.aaak.words import Lexicon
from registry.errors import BadInput


def zettel_of(text, entities=None):
    return compress(text, entities=entities).document.zettels[0]


def annotated(text, **fields):
    return annotate(text, Lexicon([text]).words_of(text), **fields)


def test_english_is_labelled():
    result = compress("We decided on Postgres for the database.", Header("shop", "db", "May", "x"))
    assert str(result) == (
        "V1|shop|db|May|x\n"
        '0:POS|decided_postgres_database|"We decided on Postgres for the database."'
        "|★★★★|determ|DECISION+TECHNICAL"
    )
    assert result.to_json()["report"]["topics_cut"] == 0


def test_chinese_is_labelled():
    zettel = zettel_of("张三担心北京的服务器。")
    assert zettel.entities == ("MYM", derived_code("北京"))
    assert zettel.topics == ("担心", "服务器")
    assert (zettel.stars, zettel.emotions, zettel.flags) == (3, ("anx",), ("TECHNICAL",))


def test_an_empty_text_takes_every_default():
    assert str(compress(" ")) == 'V1||||\n0:UNK|note|""|★★|determ|CORE'


@pytest.mark.parametrize(
    ("name", "code"), [("Redis", "RED"), ("K8sOps", "KSO"), ("S3", "ASC"), ("杭州", "WCH")]
)
def test_a_code_is_three_letters_of_the_name_or_its_hash(name, code):
    assert derived_code(name) == code


def test_codes_are_listed_in_trigger_order_english_first():
    zettel = zettel_of("失望 满意 希望 doubt disappointed satisfied 选择 secret")
    assert zettel.emotions == ("satis", "grief", "doubt", "hope")
    assert zettel.flags == ("SENSITIVE", "DECISION")


def test_a_trigger_matches_only_at_the_start_of_a_word():
    zettel = zettel_of("whatever gives a rapid score")
    assert (zettel.emotions, zettel.flags) == (("determ",), ("CORE",))
    assert zettel_of("rapid my_api").flags == zettel_of("调用API").flags == ("TECHNICAL",)


def test_an_ordinary_word_is_no_entity_and_accents_do_not_split():
    zettel = zettel_of("Never email Müller. NEVER.")
    assert (zettel.entities, zettel.topics) == (("MLL",), ("email", "müller"))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Bump the chart before Kai deploys", "Kai"),
        ("Kai deploys on Mondays", "Kai Mondays"),
        ("Done. Logging matters: Tests run\n- Water plants", ""),
        ("Marinate the tofu", ""),
        ("Redis is slow, so DON'T cache EVERYTHING TWICE in the API", "Redis API"),
        ("Slack is down", ""),
        ("Slack is down, so stay off Slack", "Slack"),
        ("明白，把日志发到杭州", "杭州"),
        ("李明要去台灣", "李明 台灣"),
    ],
)
def test_a_name_is_told_from_a_word_that_only_looks_like_one(text, names):
    assert zettel_of(text).entities == (tuple(map(derived_code, names.split())) or ("UNK",))


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("I'd rather we didn’t mock Kai's parser", "mock kai parser"),
        ("Is there a 2nd fix in 3fa9c01 or https://example.com/pull for S3?", "fix s3"),
        ("我們需要備份資料庫", "備份 資料庫"),
    ],
)
def test_topics_are_content_words(text, topics):
    assert zettel_of(text).topics == tuple(topics.split())


def test_every_change_to_the_text_is_reported():
    result = compress('say "red | blue"\r\n\nloud\ud800\n')
    assert result.document.zettels[0].quote == "say 'red ¦ blue' loud\ufffd"
    assert result.report.notes() == [
        "topics cut: 1",
        "pipes replaced by ¦: 1",
        "double quotes made single: 2",
        "line breaks made spaces: 2",
        "invalid characters replaced: 1",
    ]


def test_names_that_share_a_code_are_reported():
    result = compress("Postgres, Postman, POSTGRES")
    assert result.document.zettels[0].entities == ("POS",)
    assert result.report.collisions == {"POS": ["Postgres", "Postman"]}


def test_mapped_names_come_first():
    assert zettel_of("Redis and Kafka", {"Kafka": "KFK", "Go": "GOL"}).entities == ("KFK", "RED")


def test_a_code_that_the_map_gives_to_another_name_is_not_listed():
    result = compress("Postman", entities={"Postgres": "POS"})
    assert result.document.zettels[0].entities == ("UNK",)
    assert result.report.collisions == {"POS": ["Postgres", "Postman"]}


@pytest.mark.parametrize("text", ["the RST pin", "Rust drives the RST pin"])
def test_a_code_that_is_a_word_of_the_text_is_not_expanded(text):
    result = compress(text, entities={"Rust": "RST"})
    assert result.report.codes_omitted == ["RST"]
    assert str(decode(result.document, entities={"Rust": "RST"})) == text


@pytest.mark.parametrize(
    ("entities", "cause"),
    [
        ([], "expected an object"),
        ({"Rust": "rs"}, "three letters"),
        ({"Rust": "RST\n"}, "three letters"),
        ({"Rust": 1}, "three letters"),
        ({" ": "RST"}, "one line"),
        ({"a\nb": "RST"}, "one line"),
        ({"\ud800": "RST"}, "one line"),
        ({"Rust": "UNK"}, "means no entity"),
        ({"Rust": "RST", "Reset": "RST"}, "share the code RST"),
    ],
)
def test_a_bad_map_is_refused(entities, cause):
    with pytest.raises(BadInput, match=cause):
        compress("text", entities=entities)
    with pytest.raises(BadInput, match=cause):
        decode("V1||||", entities=entities)


def test_a_zettel_takes_a_given_number_stars_and_leading_topics():
    zettel = annotated("Pin Redis 部署", number=12, stars=5, topics=["law", "a_b|c"])
    assert str(zettel) == '12:RED|law_a-b¦c_pin|"Pin Redis 部署"|★★★★★|determ|TECHNICAL'


def test_jieba_is_loaded_only_for_chinese():
    script = (
        "import sys; from registry.aaak.encoder import compress;"
        "compress('plain'); print('jieba' in sys.modules)"
    )
    root = Path(registry.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"False"


TRICKY = [*'|"\n\r\u2028\x1c\ud800_.;İ。 ', "RST", "Rust", "数据库", "张三", "T:", "★"]
TEXTS = st.lists(st.text() | st.sampled_from(TRICKY)).map("".join)


@given(
    TEXTS, st.builds(Header.of, TEXTS, TEXTS, TEXTS, TEXTS), st.sampled_from([{}, {"Rust": "RST"}])
)
def test_any_text_and_header_parse_strictly_and_lose_nothing(text, header, entities):
    document = compress(text, header, entities=entities).document
    assert parse(str(document).encode().decode(), strict=True) == document
    assert verify(text, document, entities=entities).coverage == 1


@given(TEXTS, st.lists(TEXTS, max_size=4))
def test_any_annotated_zettel_parses_strictly(text, topics):
    document = Document(Header(), (annotated(text, number=7, topics=topics),))
    assert parse(str(document), strict=True) == document
