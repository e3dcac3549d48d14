"""A chat bot that remembers each partner. It answers lines of JSON on standard input:

echo '{"partner": "Ada", "id": "1", "text": "Hi!"}' | BOT_URL=… BOT_MODEL=… python bot.py
"""

import json
import os
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from urllib.request import Request, urlopen

from atomizer import append_turns, make_handoff
from registry import add_memory, open_registry, recall, wake_up

PERSONA = Path(__file__).with_name("persona.md")  # edit it, and it changes for everyone
PARTNERS = Path("partners")  # a registry each: delete one, and that partner is erased
NOTE = re.compile(r"^NOTE: *(\S.{0,499}).*$", re.MULTILINE)  # as the persona asks for them
WINDOW = 8  # messages that the model is sent word for word


@dataclass
class Context:
    handoff: str = ""
    recent: list[dict[str, str]] = field(default_factory=list)


def complete(messages: list[dict[str, str]]) -> str:
    body = json.dumps({"model": os.environ["BOT_MODEL"], "messages": messages}).encode()
    key = os.environ.get("BOT_KEY", "none")
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
    request = Request(f"{os.environ['BOT_URL']}/chat/completions", body, headers)
    with urlopen(request, timeout=120) as response:
        return str(json.load(response)["choices"][0]["message"]["content"])


def answer(context: Context, partner: str, id: str, text: str) -> str:
    folder = PARTNERS / sha256(partner.encode()).hexdigest()  # a name could be "../ada"
    with open_registry(folder, persona=PERSONA) as registry:
        # After a start, a full window or an erasure, go on from what the registry holds.
        if not (0 < len(context.recent) < WINDOW and folder.exists()):
            context.handoff, context.recent = make_handoff(registry, "chat"), []
        found = "".join(f"\n- {hit.text}" for hit in recall(registry, text))
        system = f"{wake_up(registry)}\n\n{context.handoff}\n\nYou may recall:{found}"
        asked = {"role": "user", "content": text}
        written = complete([{"role": "system", "content": system}, *context.recent, asked])
        reply = {"role": "assistant", "content": NOTE.sub("", written).strip()}

        exchange = [asked | {"id": id}, reply | {"id": f"re:{id}"}]
        if append_turns(registry, "chat", exchange).appended:  # else it was delivered before
            context.recent += [asked, reply]
            for fact in NOTE.findall(written):
                add_memory(registry, fact)
        return reply["content"]


if __name__ == "__main__":
    contexts: defaultdict[str, Context] = defaultdict(Context)
    for message in map(json.loads, sys.stdin):
        print(answer(contexts[message["partner"]], **message), flush=True)
