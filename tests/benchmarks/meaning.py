"""Search by meaning, on two invented chat partners: `python -m tests.benchmarks.meaning`.

It uses the model that the settings name. Every other question is for tuning; the rest are only
ever scored. Each is appended to the chat before it is searched for, as a bot would do.
The argument `tune` asks the first half, and `english` keeps to what an English model can read.
"""

import sys
import tomllib
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import numpy as np

from registry import open_registry, recall
from registry.memory.writing import rewrite_memory, rewrite_soul
from registry.operation import operation
from registry.records.conversation import Message, Speaker
from registry.records.segment import Segment
from registry.search import search
from registry.search.embedding import Embedder

PARTNERS = sorted(Path(__file__).with_name("companions").glob("*.toml"))
KINDS = ("paraphrase", "across", "name", "chat")


def say(registry, number, texts):
    speakers = (Speaker.OPERATOR, Speaker.ASSISTANT)
    messages = [Message(2 * number + at + 1, speakers[at], text) for at, text in enumerate(texts)]
    with operation(registry) as change:
        change.put(Segment.of(messages, session="chat", file=None, project="*", day="2026-03-02"))
        change.commit("Append")


def fill(registry, partner):
    rewrite_soul(registry, partner["persona"], card=None)
    for topic, entries in partner["pages"].items():
        page = "".join(f"- 2026-02-{at + 10}: {entry}\n" for at, entry in enumerate(entries))
        rewrite_memory(registry, page, card=None, topic=topic)
    for number, exchange in enumerate(partner["chat"]):
        say(registry, number, exchange)


def first_hits(registry, partner, questions):
    """For each question and way to search, the text and score of the first hit."""
    model = Embedder(registry.settings)
    entries = [entry for page in partner["pages"].values() for entry in page]
    matrix = np.vstack([rows for _, rows in model.embed(entries)])
    for number, (kind, question, answer) in enumerate(questions, len(partner["chat"])):
        say(registry, number, [question])
        [(_, [asked])] = model.embed([question])
        cosines = matrix @ asked
        yield "plain cosine", kind, answer, entries[cosines.argmax()], float(cosines.max())
        for way, options in {
            "keywords": {},
            "--semantic": {"semantic": True},
            "--semantic --in memory": {"semantic": True, "within": "memory"},
        }.items():
            hits = search(registry, question, limit=1, **options)
            yield way, kind, answer, *((hits[0].text, hits[0].score) if hits else ("", 0.0))


def recalled(registry, questions):
    """For each question: whether it has an answer, and what the five best and `recall` hold."""
    for kind, question, answer in questions:
        both = (
            search(registry, question, semantic=True, limit=5),
            recall(registry, question, known=""),
        )
        none = kind == "none"
        yield (
            none,
            [len(hits) if none else any(answer in hit.text for hit in hits) for hits in both],
        )


def report(way, results):
    """Separation is the chance that an answerable question's first hit outscores another's."""
    right = {kind: [a in text for k, a, text, _ in results if k == kind] for kind in KINDS}
    answerable = [score for kind, *_, score in results if kind not in ("none", "chat")]
    others = [score for kind, *_, score in results if kind == "none"]
    separation = mean((one > other) + (one == other) / 2 for one in answerable for other in others)
    counts = "  ".join(f"{kind} {sum(each)}/{len(each)}" for kind, each in right.items())
    medians = f"{median(answerable):.2f} against {median(others):.2f}"
    print(f"{way:24}{counts}  separation {separation:.2f}, median score {medians}")


def main(tuning, english):
    results, cut = defaultdict(list), defaultdict(list)
    for at, path in enumerate(PARTNERS[:1] if english else PARTNERS):
        partner = tomllib.loads(path.read_text(encoding="utf-8"))
        questions = partner["questions"][(at + tuning) % 2 :: 2]
        questions = [each for each in questions if each[1].isascii() or not english]
        with TemporaryDirectory() as folder:
            registry = open_registry(Path(folder, "registry"))
            fill(registry, partner)
            for none, counts in recalled(registry, questions):
                cut["hits where nothing answers" if none else "answers found"].append(counts)
            for way, *result in first_hits(registry, partner, questions):
                results[way].append(result)
    for way, own in results.items():
        report(way, own)
    for what, counts in cut.items():
        five, kept = map(sum, zip(*counts, strict=True))
        print(f"{what}, of {len(counts)} questions: {five} in the five best, {kept} by recall")


if __name__ == "__main__":
    main(tuning="tune" in sys.argv, english="english" in sys.argv)
