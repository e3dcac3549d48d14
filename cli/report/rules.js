
const QUOTES_SHOWN = 2;
const COLUMNS = 40; // of a timeline: dots that fall in one are stacked
const HIGHEST_STACK = 4;

/** One axis for all timelines, from the first saying to the last turn or adoption. */
function periodOf(rules, turns) {
  const sorted = (days) => days.filter((day) => Date.parse(day)).sort();
  const said = sorted(rules.flatMap((rule) => rule.quotes.map(([, day]) => day)));
  const later = sorted([...said, ...rules.map((r) => r.adopted), ...turns.map((t) => t.day)]);
  const [first, last] = [said[0], later.at(-1)];
  const length = Date.parse(last) - Date.parse(first);
  const share = (day) => Math.max(0, (Date.parse(day) - Date.parse(first)) / length) || 0;
  return { first, last, column: (day) => (length ? Math.round(COLUMNS * share(day)) : COLUMNS / 2) };
}

function timeline({ quotes, adopted }) {
  const track = element("div", "track");
  const place = (node, column) => (track.appendChild(node).style.left = `${(100 * column) / COLUMNS}%`);
  const adoption = adopted && period.column(adopted);
  if (adopted) {
    place(element("div", "after"), adoption);
    place(Object.assign(element("span", "mark"), { title: `Adopted ${adopted}` }), adoption);
  }
  const stacked = new Map();
  for (const [id, day, , raw, isSince] of quotes) {
    let column = period.column(day);
    // However near in time, a dot stays on its own side of the mark.
    if (adopted && column === adoption) column += isSince ? 1 : -1;
    while (stacked.get(column) === HIGHEST_STACK) column += adopted && !isSince ? -1 : 1;
    const height = stacked.get(column) ?? 0;
    stacked.set(column, height + 1);
    const dot = toTurn(id, isSince ? "dot since" : "dot");
    dot.title = dot.ariaLabel = `${day}: ${raw}`;
    dot.style.bottom = `${height * 10 + 1}px`;
    place(dot, column);
  }
  const ends = [...new Set([period.first, period.last])].map((day) => element("span", "", day));
  return element("div", "timeline", track, element("div", "axis", ...ends));
}

function quoteNode([id, day, place, raw, isSince]) {
  const link = toTurn(id, "", element("span", "day", day), said("raw", raw));
  return Object.assign(element("blockquote", isSince && "since", link), { title: `${id} · ${place}` });
}

function ruleNode(rule) {
  const quotes = rule.quotes.map(quoteNode).reverse();
  const earlier = quotes.splice(QUOTES_SHOWN);
  const summary = element("summary", "", `${earlier.length} earlier`);
  const command = ([purpose, words]) => element("p", "command", `${purpose}: `, element("code", "", words));
  const about = element(
    "div",
    "",
    said("text", rule.text),
    facts(...rule.remarks, projects.size > 1 && rule.project, rule.id),
    ...rule.guards.map((guard) => said("guard", guard)),
    ...rule.objections.map((objection) => said("objection", objection)),
    ...quotes,
    earlier.length && element("details", "", summary, ...earlier),
    ...rule.commands.map(command),
  );
  return element("article", `rule ${rule.kind}`, about, rule.quotes.length && timeline(rule));
}

/** A rule, under its section's heading if it is the first there. */
function ruleNodes(rule, at, page) {
  if (page[at - 1]?.need === rule.need) return [ruleNode(rule)];
  const [title, , advice] = data.sections[rule.need];
  const words = advice.split("`").map((piece, n) => (n % 2 ? element("code", "", piece) : piece));
  return [element("h3", "", title, " ", element("span", "", ...words)), ruleNode(rule)];
}
