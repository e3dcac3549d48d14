"""The report in a real browser."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from cli.report.contents import gather
from cli.report.page import write_page
from registry.governance import lifecycle
from registry.governance.elevation import elevate
from registry.governance.superseding import supersede
from tests.support import apply, say, transcript, turn

MARKUP = '</script><img src="missing.png"><b>bold</b> <!-- &amp;'


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no chromium on PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def show(browser, registry, home):
    """Opens the report, and holds it to making no request and raising no error."""
    page, file, trouble = browser.new_page(), home / "report.html", []
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))

    def opened():
        write_page(file, gather(registry, project=None, run=None).to_json())
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert not trouble


def said_on(registry, file, day, text, kind):
    transcript(file, file.stem, text, day=day)
    apply(registry, turn(text, file.stem, kind, "task", file=str(file), project="shop"))


def matching(page):
    return sorted(page.locator(".part:not(.context) .text").all_inner_texts())


def test_each_filter_narrows_the_turns_the_counts_and_the_rules(show, registry, home):
    rule, fix, chinese = "Never log tokens.", "Fix the cart.", "提交信息用英文写。"
    venting = {"text": "ugh. " + rule, "dropped": [{"text": "ugh", "reason": "venting"}]}
    apply(registry, turn(rule, project="shop") | venting, turn(rule, "s2", project="shop"))
    say(registry, chinese, "s3", kind="law", project="blog")
    said_on(registry, home / "a.jsonl", "2020-01-06", fix, "directive")
    said_on(registry, home / "b.jsonl", "2020-01-08", "Why so slow?", "question")
    lifecycle.resolve(registry, [5], note="A missing index.")
    elevate(registry, [1, 2], text="Keep tokens out of logs.")
    supersede(registry, 3, text="提交信息一律用英文。")
    page = show()

    expect(page.locator("#totals")).to_contain_text(
        "2 rules · 5 atoms in 5 turns · 1 dropped fragment"
    )
    vented = page.locator(".turn", has_text="venting")
    assert vented.locator(".text").all_inner_texts() == ["ugh", rule]
    assert page.locator(".rule blockquote .raw").all_inner_texts() == [rule, rule, chinese]

    page.get_by_role("button", name="directive").click()
    page.get_by_role("button", name="question").click()
    assert matching(page) == [fix, "Why so slow?"]
    assert page.locator(".rule").count() == 0
    bars = [bar.get_attribute("title") for bar in page.locator(".bar").all()]
    assert bars == ["2020-01-06: 1 directive", None, "2020-01-08: 1 question"]

    for field, choice, expected in (
        ("status", "Lapsed", [fix]),
        ("status", "Answered", ["Why so slow?"]),
        ("status", "Superseded", [chinese]),
        ("scope", "Task", [fix, "Why so slow?"]),
        ("project", "blog", ["提交信息一律用英文。"]),
    ):
        page.reload()
        page.select_option(f"[name={field}]", label=choice)
        assert matching(page) == expected

    page.reload()
    for words, expected in (("英文", 1), ("TOKENS log", 2), ("missing index", 1), ("zebra", 0)):
        page.get_by_role("searchbox").fill(words)
        assert len(matching(page)) == expected
    expect(page.locator("#turns")).to_have_text("No turn matches.")


def test_markup_stays_text_wherever_it_is_stored(show, registry):
    for session in (MARKUP, "s2"):
        drop = {"text": f"{MARKUP} x{MARKUP}", "dropped": [{"text": f"x{MARKUP}", "reason": "<i>"}]}
        apply(registry, turn(MARKUP, session, project=MARKUP) | drop)
    elevate(registry, [1, 2], text=MARKUP)
    page = show()
    assert page.locator(".constraint .text").all_inner_texts() == [MARKUP] * 3
    assert page.locator("main :is(img, b, i, script)").count() == 0
    policy = page.locator("[http-equiv=Content-Security-Policy]").get_attribute("content")
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_it_opens_on_the_rules_and_a_dot_or_a_quote_leads_to_its_turn(show, registry, home):
    rule = "Never log tokens."
    for day in ("2020-01-06", "2023-02-06"):
        said_on(registry, home / f"{day}.jsonl", day, rule, "constraint")
    elevate(registry, [1, 2])
    say(registry, "never log the tokens", project="shop")
    apply(registry, *(turn(f"Fix bug {n}.", "s0", message=n) for n in range(1, 61)))
    page = show()
    expect(page.locator("h3")).to_contain_text("Said, and not written down")
    expect(page.locator(".rule")).to_be_in_viewport()
    expect(page.locator(".rule")).to_contain_text("said once since")
    marks = (".dot:not(.since) >> nth=0", ".dot:not(.since) >> nth=1", ".mark", ".dot.since")
    lefts = [page.locator(f".track {mark}").bounding_box()["x"] for mark in marks]
    assert lefts == sorted(set(lefts))

    page.locator(".track .dot").first.click()  # its turn is on the second page
    expect(page.locator(".turn:target")).to_contain_text("2020-01-06")
    expect(page.locator(".turn:target")).to_be_in_viewport()
    page.get_by_role("searchbox").fill("2023-02-06")  # which hides the next turn
    page.locator("blockquote.since a").click()
    expect(page.locator(".turn:target .text")).to_have_text("never log the tokens")


def test_turns_are_drawn_a_page_at_a_time(show, registry):
    apply(registry, *(turn(f"Fix bug {n}.", message=n) for n in range(1, 61)))
    page = show()
    assert page.locator(".turn").count() == 50
    page.get_by_role("button", name="Next").click()
    assert matching(page) == [f"Fix bug {n}." for n in range(51, 61)]
    expect(page.get_by_role("button", name="Next")).to_be_disabled()


CONTRASTS = """() => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/[0-9.]+/g).map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  return [...document.querySelectorAll("#classes button, input")].map((node) => {
    const { color, backgroundColor } = getComputedStyle(node);
    const ratio = luminance(color) / luminance(backgroundColor);
    return Math.max(ratio, 1 / ratio);
  });
}"""


def test_it_fits_a_narrow_window_and_is_readable_in_light_and_dark(show, registry):
    for session in ("s1", "s2"):
        say(registry, "不要提交生成的文件" * 5 + "x" * 100, session, project="p" * 200)
    say(registry, "不要提交生成的文件" * 20 + "x" * 300, "s3", project="p" * 200)
    lifecycle.confirm(registry, [1, 3])
    page = show()
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert min(page.evaluate(CONTRASTS)) >= 4.5
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
