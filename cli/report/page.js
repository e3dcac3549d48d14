const TURNS_A_PAGE = 50;
const RULES_A_PAGE = 25;
const DROPPED = "dropped";

const byId = (id) => document.getElementById(id);
const form = byId("filters");
const data = JSON.parse(byId("data").textContent);
const chosenClasses = new Set();
let rulesDrawn;

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const searchable = (text) => text.normalize("NFKC").toLowerCase();

// Reading the data

function atomOf([id, kind, status, scope, project, marks, text, raw, note], place = "") {
  return { id, kind, status, scope, project, marks, text, raw, note, place };
}

const turns = data.turns.map(([place, day, project, parts]) => ({
  place,
  day,
  project,
  parts: parts.map((row) =>
    row.length === 3
      ? { kind: DROPPED, reason: row[0], text: row[1], id: row[2], project, place }
      : atomOf(row, place),
  ),
}));

const rules = data.rules.map((rule) => ({ ...atomOf(rule.head), raw: "", ...rule }));

const quoted = new Set(rules.flatMap((rule) => rule.quotes.map(([id]) => id)));
const turnOf = new Map();
turns.forEach((turn, at) => {
  turn.anchor = `turn-${at}`;
  for (const { id } of turn.parts) if (quoted.has(id)) turnOf.set(id, turn);
});

const period = periodOf(rules, turns);

// Filtering

function wordsOf(part) {
  const { id, reason, text, raw, note, place, quotes = [] } = part;
  const quoting = quotes.flatMap((quote) => quote.slice(0, -1));
  return (part.words ??= searchable([id, reason, text, raw, note, place, ...quoting].join("\n")));
}

function hasStatus(part, wanted) {
  if (wanted === "current") return !part.status?.startsWith("SUPERSEDED");
  return !wanted || Boolean(part.status?.startsWith(wanted));
}

/** The form as a test. The classes are apart, so that each one's button can show its count. */
function currentFilter() {
  const { text, status, scope, project } = Object.fromEntries(new FormData(form));
  const words = searchable(text).split(/\s+/).filter(Boolean);
  return (part) =>
    hasStatus(part, status) &&
    (!scope || part.scope === scope) &&
    (!project || part.project === project) &&
    words.every((word) => wordsOf(part).includes(word));
}

const ofChosenClass = (part) => !chosenClasses.size || chosenClasses.has(part.kind);

function tally(passes) {
  const found = { turns: [], byClass: {}, byDay: new Map(), atoms: 0, dropped: 0 };
  for (const turn of turns) {
    let matched = false;
    for (const part of turn.parts) {
      const passed = passes(part);
      if (passed) found.byClass[part.kind] = (found.byClass[part.kind] ?? 0) + 1;
      part.matches = passed && ofChosenClass(part);
      if (!part.matches) continue;
      matched = true;
      if (part.kind === DROPPED) {
        found.dropped += 1;
      } else {
        found.atoms += 1;
        const counts = found.byDay.get(turn.day) ?? found.byDay.set(turn.day, {}).get(turn.day);
        counts[part.kind] = (counts[part.kind] ?? 0) + 1;
      }
    }
    if (matched) found.turns.push(turn);
  }
  return found;
}

// Drawing

/** A user's words, in their own direction. */
function said(className, text) {
  return text && Object.assign(element("p", className, text), { dir: "auto" });
}

function facts(...items) {
  return element("p", "facts", ...items.filter(Boolean).map((item) => element("bdi", "", item)));
}

function partNode(part, turn) {
  const node = element("li", `part ${part.kind}`, element("span", "kind", part.kind));
  node.classList.toggle("context", !part.matches);
  if (part.kind === DROPPED) {
    node.append(said("text", part.text), facts(part.reason, part.id));
    return node;
  }
  node.classList.toggle("withdrawn", /^(SUPERSEDED|RETRACTED)/.test(part.status));
  node.append(
    element("div", "", said("text", part.text), said("raw", part.raw), said("note", part.note)),
    facts(
      part.project !== turn.project && part.project,
      part.status !== "OPEN" && part.status.replace(/^[A-Z-]+/, plainStatus),
      part.scope === "standing" && part.scope,
      ...part.marks,
      part.id,
    ),
  );
  return node;
}

const plainStatus = (status) => status.toLowerCase().replace("-", " ");

function turnNode(turn) {
  // The rest of a turn stays, faded, around what matched; an old wording is not part of it.
  const shown = turn.parts.filter((part) => part.matches || hasStatus(part, "current"));
  const list = element("ol");
  for (const part of shown) list.append(partNode(part, turn));
  const node = element("article", "turn", facts(turn.day, turn.project, turn.place), list);
  return Object.assign(node, { id: turn.anchor });
}

/** A link to an atom's turn, if the report has it. The turn is drawn before the browser follows. */
function toTurn(id, className, ...children) {
  const turn = turnOf.get(id);
  if (!turn) return element("span", className, ...children);
  const onclick = () => {
    if (!turn.parts.find((part) => part.id === id).matches) {
      form.reset();
      chosenClasses.clear();
    }
    redraw(turn);
  };
  return Object.assign(element("a", className, ...children), { href: `#${turn.anchor}`, onclick });
}

/** Only one page of the items is ever in the document. */
function paged(holder, items, size, draw, ifEmpty, start = 0) {
  const end = Math.min(start + size, items.length);
  const button = (label, target) => {
    const node = element("button", "", label);
    node.disabled = target < 0 || target >= items.length;
    node.onclick = () => {
      paged(holder, items, size, draw, ifEmpty, target);
      holder.parentElement.scrollIntoView();
    };
    return node;
  };
  const [from, to, all] = [start + 1, end, items.length].map((n) => n.toLocaleString("en"));
  holder.replaceChildren(...items.slice(start, end).flatMap(draw));
  if (!items.length) holder.append(element("p", "empty", ifEmpty));
  if (items.length > size) {
    const range = element("span", "", `${from}–${to} of ${all}`);
    holder.append(element("nav", "", button("Previous", start - size), range, button("Next", end)));
  }
}

function redraw(wantedTurn) {
  const passes = currentFilter();
  const found = tally(passes);
  const standing = rules.filter((rule) => passes(rule) && ofChosenClass(rule));
  byId("totals").textContent = [
    counted(standing.length, "rule"),
    `${counted(found.atoms, "atom")} in ${counted(found.turns.length, "turn")}`,
    counted(found.dropped, "dropped fragment"),
  ].join(" · ");
  for (const button of byId("classes").children) {
    button.ariaPressed = chosenClasses.has(button.value);
    button.lastChild.textContent = (found.byClass[button.value] ?? 0).toLocaleString("en");
  }
  const { unit, nodes } = chart(found.byDay, data.classes);
  byId("unit").textContent = `by ${unit}`;
  byId("chart").replaceChildren(...nodes);
  const noRules = rules.length ? "No rule matches." : "None yet: atoms review proposes some.";
  // A link to a turn leaves the rules at their page, for the way back.
  if (!wantedTurn || standing.length !== rulesDrawn) {
    paged(byId("rules"), standing, RULES_A_PAGE, ruleNodes, noRules);
    rulesDrawn = standing.length;
  }
  const at = Math.max(0, found.turns.indexOf(wantedTurn));
  const start = at - (at % TURNS_A_PAGE);
  paged(byId("turns"), found.turns, TURNS_A_PAGE, turnNode, "No turn matches.", start);
}

// Setting up

for (const kind of [...data.classes, DROPPED]) {
  const button = element("button", kind, kind, element("b"));
  Object.assign(button, { type: "button", value: kind });
  button.onclick = () => {
    if (!chosenClasses.delete(kind)) chosenClasses.add(kind);
    redraw();
  };
  byId("classes").append(button);
}

const projects = new Set(rules.map((rule) => rule.project));
for (const turn of turns) for (const part of turn.parts) projects.add(part.project);
for (const name of [...projects].sort()) form.elements.project.add(new Option(name, name));

byId("caption").textContent = data.caption;
form.oninput = () => redraw();
form.onsubmit = (event) => event.preventDefault();
redraw();
