// One message: its line in the list and, once it is opened, its rows beside its marked text.

const SNIPPET_REACH = 40;
const FIRST_ROWS = 15;
const MOST_CAUSES = 4;

const badge = (verdict) =>
  element("span", { class: `verdict ${verdict}` }, `${VERDICTS[verdict].sign} ${verdict}`);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => (100 * (share ?? 1)).toFixed(1);

function button(kind, label, press) {
  const made = element("button", { type: "button", class: kind }, label);
  made.addEventListener("click", press);
  return made;
}

function table(kind, caption, headers, bodies) {
  const head = element("tr", {}, headers.map((name) => element("th", { scope: "col" }, name)));
  const title = caption ? element("caption", {}, caption) : [];
  return element("table", { class: kind }, title, element("thead", {}, head), bodies);
}

function summaryOf({ message, count, cost }, choice) {
  const figure = (name, text) => element("span", { class: `figure ${name}` }, text);
  const classes = new Set(message.fills.map((fill) => fill.errorClass).filter(Boolean));
  const chips = message.absence ? [run.absences[message.absence]] : [...classes];
  const before = run.isAgainst ? `${percent(message.before ?? message.f)} \u2192 ` : "";
  return element(
    "summary",
    {},
    element("span", { class: "id" }, highlighted(message.id, choice.search)),
    isAboutChanges(choice) ? [] : figure("points", `${points(cost)} points`),
    figure("count", counted(count, "fill")),
    figure("f", message.f === null && !before ? "nothing to score" : `F ${before}${percent(message.f)}`),
    chips.map((name) => element("span", { class: message.absence ? "chip caveat" : "chip" }, name)),
    snippetOf(message, choice.search),
  );
}

function snippetOf(message, search) {
  const line = search && searchable(message).split("\n").slice(1).find((one) => hitsIn(one, search).length);
  if (!line) return [];
  const hits = hitsIn(line, search);
  const [start, end] = [Math.max(0, hits[0][0] - SNIPPET_REACH), hits[0][1] + SNIPPET_REACH];
  return element("span", { class: "snippet" }, withHits(line, hits, start, end));
}

/** What the model wrote, with a mark where it broke. */
function unreadableAnswer([reason, before, after, brokeAt]) {
  const mark = brokeAt === null ? [] : element("span", { class: "broke" }, "broke here");
  const written = before || after ? element("pre", {}, before, mark, after) : [];
  return element("div", { class: "unreadable" }, element("p", { class: "caveat" }, reason), written);
}

/** Where a message that is too long to take in lost the most: by class, in each of its main parts. */
function causesOf({ groups }) {
  const costs = new Map();
  const hasParts = new Set(groups.map(({ objects }) => objects[0].kind)).size > 1;
  for (const { objects } of groups) {
    for (const { errorClass, cost } of objects.flatMap((object) => object.fills).filter((fill) => fill.cost)) {
      const cause = hasParts ? `${errorClass} in ${objects[0].kind}` : errorClass;
      costs.set(cause, (costs.get(cause) ?? 0) + cost);
    }
  }
  const causes = [...costs].sort((a, b) => b[1] - a[1]).slice(0, MOST_CAUSES);
  const shares = causes.map(([cause, cost]) => `${cause} (${Math.round((100 * cost) / sum([...costs.values()]))}%)`);
  return element("p", { class: "causes" }, `Most of its loss: ${shares.join(", ")}.`);
}

/** The rows that a reader came for: those that were searched for or picked, or else the lost ones. */
function wantedFills({ fills }, choice) {
  const lost = fills.filter((fill) => isPicked(fill, isAboutChanges(choice) ? {} : choice));
  const isHit = (fill) => wordsIn(fill).some((words) => hitsIn(words, choice.search).length);
  const hits = choice.search ? (isNarrowed(choice) ? lost : fills).filter(isHit) : [];
  return [hits, lost, fills].find((some) => some.length) ?? [];
}

/** A message's body starts with a few of the wanted rows, and grows on request. */
class Body {
  rows = new Map();
  chosen = [];

  constructor(message, choice) {
    Object.assign(this, { message, choice, wanted: new Set(wantedFills(message, choice)) });
    const fillsOf = (group) => group.objects.flatMap((object) => object.fills);
    const weight = (group) => sum(fillsOf(group).map((fill) => this.wanted.has(fill) * (1 + fill.cost)));
    this.groups = message.groups.map((group) => ({ ...group, fills: fillsOf(group), weight: weight(group) }));
    this.groups.sort((a, b) => b.weight - a.weight);
    this.text = message.text ? new MarkedText(message, choice.search, (fill) => this.follow(fill)) : null;
    this.alignment = element("div", { class: "alignment" });
    this.element = element("div", { class: "body" }, this.alignment, this.text?.element ?? []);
    const inOrder = this.groups.flatMap((group) => group.fills).filter((fill) => this.wanted.has(fill));
    this.draw(new Set(inOrder.slice(0, FIRST_ROWS)), FIRST_ROWS);
  }

  draw(shown, mostChanges = Infinity) {
    const { message, wanted } = this;
    const changes = message.changes.filter((one) => !isAboutChanges(this.choice) || isPicked(one, this.choice));
    const more = (label, fills) => button("control more-rows", label, () => this.draw(new Set(fills)));
    const isCut = shown.size < message.fills.length || mostChanges < message.changes.length;
    this.rows.clear();
    this.alignment.replaceChildren(...[
      message.unreadable ? unreadableAnswer(message.unreadable) : [],
      message.fills.filter((fill) => fill.cost).length > FIRST_ROWS && !message.absence ? causesOf(message) : [],
      changes.length ? this.changesTable(changes.slice(0, mostChanges)) : [],
      this.groups.map((group) => this.groupTable(group, shown)),
      message.groups.length ? [] : element("p", { class: "aside" }, run.empty),
      shown.size < wanted.size && wanted.size < message.fills.length
        ? more(`Show ${wanted.size - shown.size} more like these`, wanted) : [],
      isCut ? more(`Show all ${counted(message.fills.length, "row")}`, message.fills) : [],
    ].flat(Infinity));
    this.showChosen();
  }

  row(item, ...cells) {
    const picked = isNarrowed(this.choice) && isPicked(item, this.choice);
    return element("tr", picked ? { class: "picked" } : {}, cells.map((cell) => element("td", {}, cell)));
  }

  changesTable(changes) {
    const side = (value, verdict) => [verdict ? badge(verdict) : "", " ", value];
    const rows = changes.map((one) =>
      this.row(one, breakable(one.slot), one.key, side(one.before, one.was), side(one.after, one.is), one.errorClass),
    );
    return table("changes", "What changed", ["Slot", "Key", "Before", "Now", "Change"], element("tbody", {}, rows));
  }

  /** An object has a heading if it has rows, or says why those inside it were lost. */
  groupTable({ title, objects, fills }, shown) {
    if (!fills.some((fill) => shown.has(fill))) return [];
    const hasRows = (object) => object.fills.some((fill) => shown.has(fill));
    const bodies = [];
    let above = [];
    objects.forEach((object, at) => {
      const end = objects.findIndex((other, next) => next > at && other.depth <= object.depth);
      const family = objects.slice(at, end < 0 ? undefined : end);
      above = above.filter((other) => other.depth < object.depth);
      if (!hasRows(object) && !(object.reason && family.some(hasRows))) return;
      const indent = object.title ? above.filter((other) => other.title).length + 1 : 0;
      bodies.push(this.objectRows(object, family, shown, indent));
      above.push(object);
    });
    return table("fills", this.chooser(title, fills), ["Slot", "Key", "Response", "Verdict", "Why"], bodies);
  }

  objectRows({ title, reason, fills }, family, shown, indent) {
    const name = title ? this.chooser(title, family.flatMap((object) => object.fills)) : [];
    const heading = [name, reason ? element("p", { class: "reason" }, reason) : []];
    const headingRow = element("tr", {}, element("th", { class: "object", colspan: 5, scope: "rowgroup" }, heading));
    const rows = fills.filter((fill) => shown.has(fill)).map((fill) => this.fillRow(fill));
    return element("tbody", { style: `--indent:${indent}` }, title || reason ? headingRow : [], rows);
  }

  fillRow(fill) {
    const { search } = this.choice;
    const plainly = [fill.key, fill.response].map((side) => highlighted(side.join(" / "), search));
    const hasHit = [fill.key, fill.response].some((side) => hitsIn(side.join(" / "), search).length);
    const values = (fill.cost && !hasHit && differences(fill.key, fill.response)) || plainly;
    const name = element("button", { type: "button", class: "chooser" }, highlighted(fieldOf(fill), search));
    const why = fill.near ? `${fill.why}; near miss: ${fill.near}` : fill.why;
    const row = this.row(fill, name, ...values, badge(fill.verdict), why);
    row.addEventListener("click", () => this.toggle([fill]));
    this.rows.set(fill, row);
    return row;
  }

  chooser(label, fills) {
    return button("chooser", label, () => this.toggle(fills));
  }

  toggle(fills) {
    const isChosen = fills.length === this.chosen.length && fills.every((fill) => this.chosen.includes(fill));
    this.chosen = isChosen ? [] : fills;
    this.showChosen();
    this.text?.scrollTo(this.chosen);
  }

  follow(fill) {
    this.chosen = [fill];
    if (this.rows.has(fill)) this.showChosen();
    else this.draw(new Set(this.message.fills));
    this.rows.get(fill).querySelector("button").focus();
  }

  showChosen() {
    for (const [fill, row] of this.rows) row.classList.toggle("chosen", this.chosen.includes(fill));
    this.text?.show(this.chosen);
  }
}
