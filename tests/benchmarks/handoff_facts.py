"""The share of planted facts that the offline handoff of a companion's chat keeps.

python -m tests.benchmarks.handoff_facts [tuned|held_out]
"""

import random
import sys
import tempfile
import tomllib
from pathlib import Path

from atomizer.appending import append_turns
from atomizer.handoff import handoff
from registry import open_registry
from registry.history.archive import Archive

BUDGETS = (600, 1500, 3000, 6000)
FACTS = {12: 4, 50: 8, 200: 12}  # by the number of the person's turns
SEEDS = 3


def small_talk(language, split, turns, seed):
    """Messages, and the words to be kept. Once the chatter runs out, its lines are paired."""
    text = (Path(__file__).parent / "small_talk" / f"{language}.toml").read_text()
    data, chance = tomllib.loads(text), random.Random(seed)
    facts, chatter = chance.sample(data[split]["facts"], FACTS[turns]), data[split]["chatter"]
    joint = {"en": ". ", "zh": "，"}[language]
    idle = chance.sample(chatter, len(chatter))
    idle += [joint.join(chance.sample(chatter, 2)) for _ in range(turns)]
    said = [fact.replace("*", "") for fact in facts] + idle[: turns - len(facts)]
    chance.shuffle(said)
    pairs = ((("user", each), ("assistant", chance.choice(data["replies"]))) for each in said)
    messages = [{"role": role, "content": words} for pair in pairs for role, words in pair]
    return messages, [fact.split("*")[1] for fact in facts]


def main(split="held_out"):
    print("language turns", *BUDGETS)
    with tempfile.TemporaryDirectory() as folder, open_registry(folder) as registry:
        for language, turns in ((each, turns) for each in ("en", "zh") for turns in FACTS):
            kept = dict.fromkeys(BUDGETS, 0)
            for seed in range(SEEDS):
                session = f"{language}-{turns}-{seed}"
                messages, facts = small_talk(language, split, turns, seed)
                append_turns(registry, session, messages)
                archive = Archive.load(registry.index, session)
                for budget in BUDGETS:
                    text = handoff(registry, archive, budget=budget).text
                    kept[budget] += sum(fact in text for fact in facts)
            print(language, turns, *(f"{n}/{SEEDS * FACTS[turns]}" for n in kept.values()))


if __name__ == "__main__":
    main(*sys.argv[1:])
