"""Rewrite the list of words that are no names: `python -m atomizer.training.ordinary`."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from textwrap import fill

from huggingface_hub import hf_hub_download

from atomizer.training.messages import Message, read_corpus
from registry.text.chinese import HAN_RUN, is_name_tag, simplified, tagged_words
from registry.text.ordinary import ORDINARY_WORDS
from registry.text.terms import stem

CASED_WORD_LIST = "google-bert/bert-base-cased"
LEAST_USES = 2
LEAST_SECTIONS = 15
_INNER_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z]{2,}(?=[ ,])")


def main() -> None:
    messages, _ = read_corpus()
    words = sorted(_english_stems(messages) | _mistaken_for_names(messages))
    ORDINARY_WORDS.write_text(fill(" ".join(words), 100) + "\n", encoding="utf-8")


def _english_stems(messages: list[Message]) -> set[str]:
    """Of the words that BERT knows in lower case, and of the jargon that is never capitalised."""
    listed = Path(hf_hub_download(CASED_WORD_LIST, "vocab.txt")).read_text(encoding="utf-8").split()
    english = (message.text for message in messages if message.language == "en")
    uses = Counter(word for text in english for word in _INNER_WORD.findall(text))
    capitalised = {word.lower() for word in (*uses, *listed) if not word.islower()}
    jargon = [word for word in uses if uses[word] >= LEAST_USES and word not in capitalised]
    return {stem(word) for word in (*listed, *jargon) if re.fullmatch("[a-z]{2,}", word)}


def _mistaken_for_names(messages: list[Message]) -> set[str]:
    """jieba has 日志 for a place. But a name belongs to a few projects, and a word to many."""
    sections = defaultdict(set)
    for message in messages:
        for run in HAN_RUN.findall(simplified(message.text)):
            for word, tag in tagged_words(run):
                if len(word) > 1 and is_name_tag(tag):
                    sections[word].add(message.section)
    return {word for word, using in sections.items() if len(using) >= LEAST_SECTIONS}


if __name__ == "__main__":
    main()
