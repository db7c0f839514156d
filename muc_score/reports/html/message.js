// One message: its line in the list and, once it is opened, its objects and its marked text.

const SNIPPET_REACH = 40;

const badge = (verdict) =>
  element("span", { class: `verdict ${verdict}` }, `${VERDICTS[verdict].sign} ${verdict}`);

function summaryOf({ message, count, cost }, choice) {
  const figure = (name, text) => element("span", { class: `figure ${name}` }, text);
  const classes = new Set(message.fills.map((fill) => fill.errorClass).filter(Boolean));
  const chips = message.absence ? [run.absences[message.absence]] : [...classes];
  return element(
    "summary",
    {},
    element("span", { class: "id" }, highlighted(message.id, choice.search)),
    isAboutChanges(choice) ? [] : figure("points", `${points(cost)} points`),
    figure("count", `${count} ${count === 1 ? "fill" : "fills"}`),
    figure("f", message.f === null ? "nothing to score" : `F ${(100 * message.f).toFixed(1)}`),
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

/** Draws a message's body, and ties each row to its words in the text. */
class Body {
  rows = new Map();
  marks = new Map();

  constructor(message, choice) {
    this.choice = choice;
    const alignment = element(
      "div",
      { class: "alignment" },
      message.changes.length ? this.changesTable(message.changes) : [],
      message.groups.map((group) => this.groupTable(group)),
      message.groups.length ? [] : element("p", { class: "aside" }, run.empty),
    );
    this.text = message.text ? this.markedText(message) : null;
    this.element = element("div", { class: "body" }, alignment, this.text ?? []);
  }

  table(kind, caption, headers, bodies) {
    const head = element("tr", {}, headers.map((name) => element("th", { scope: "col" }, name)));
    return element("table", { class: kind }, element("caption", {}, caption), element("thead", {}, head), bodies);
  }

  row(item, ...cells) {
    const picked = isNarrowed(this.choice) && isPicked(item, this.choice);
    return element("tr", picked ? { class: "picked" } : {}, cells.map((cell) => element("td", {}, cell)));
  }

  changesTable(changes) {
    const side = (value, verdict) => [verdict ? badge(verdict) : "", " ", value];
    const rows = changes.map((one) =>
      this.row(one, one.slot, one.key, side(one.before, one.was), side(one.after, one.is), one.errorClass),
    );
    const headers = ["Slot", "Key", "Before", "Now", "Change"];
    return this.table("changes", "What changed", headers, element("tbody", {}, rows));
  }

  groupTable({ title, objects }) {
    const caption = this.chooser(title, objects.flatMap((object) => object.fills));
    const headers = ["Slot", "Key", "Response", "Verdict", "Why"];
    return this.table("fills", caption, headers, objects.map((object) => this.objectRows(object)));
  }

  objectRows({ title, reason, fills }) {
    const heading = [title ? this.chooser(title, fills) : [], reason ? element("p", { class: "reason" }, reason) : []];
    const headingRow = element("tr", {}, element("th", { class: "object", colspan: 5, scope: "rowgroup" }, heading));
    return element("tbody", {}, title || reason ? headingRow : [], fills.map((fill) => this.fillRow(fill)));
  }

  fillRow(fill) {
    const values = [fill.key, fill.response].map((side) => highlighted(side.join(" / "), this.choice.search));
    const isPair = fill.key.length && fill.response.length;
    const why = [isPair || !fill.errorClass ? fill.reason : "", fill.errorClass].filter(Boolean).join("; ");
    const name = this.chooser(run.slots[fill.slot].field.replaceAll("_", " "), [fill]);
    const row = this.row(fill, name, ...values, badge(fill.verdict), why);
    row.addEventListener("click", () => this.choose([fill]));
    this.rows.set(fill, row);
    return row;
  }

  chooser(label, fills) {
    const button = element("button", { type: "button", class: "chooser" }, label);
    button.addEventListener("click", () => this.choose(fills));
    return button;
  }

  markedText({ text, fills }) {
    const hits = hitsIn(text, this.choice.search);
    const nodes = [];
    let done = 0;
    for (const { start, end, fills: here } of runsOf(text, fills.filter((fill) => run.slots[fill.slot].isQuoted))) {
      nodes.push(withHits(text, hits, done, start), this.mark(here, withHits(text, hits, start, end)));
      done = end;
    }
    return element("div", { class: "text" }, nodes, withHits(text, hits, done));
  }

  /** Each press leads to the next of the rows that have these words, losses first. */
  mark(fills, words) {
    const rank = (fill) => Object.keys(VERDICTS).indexOf(fill.verdict);
    fills.sort((a, b) => rank(a) - rank(b));
    const mark = element("mark", { tabindex: 0, role: "link" }, words);
    let presses = 0;
    const follow = () => {
      const fill = fills[presses++ % fills.length];
      this.choose([fill]);
      this.rows.get(fill).querySelector("button").focus();
    };
    mark.addEventListener("click", follow);
    mark.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      follow();
    });
    this.marks.set(mark, fills);
    paint(mark, fills);
    return mark;
  }

  /** Show only the words of some fills, under their own verdicts. */
  choose(chosen) {
    for (const [fill, row] of this.rows) row.classList.toggle("chosen", chosen.includes(fill));
    for (const [mark, fills] of this.marks) {
      const own = fills.filter((fill) => chosen.includes(fill));
      paint(mark, own.length ? own : fills);
      mark.classList.add(own.length ? "chosen" : "other");
    }
    const first = this.text?.querySelector("mark.chosen");
    if (first) this.text.scrollTop = first.offsetTop - this.text.clientHeight / 3;
  }
}

/** The colour is that of the worst verdict, so that a mark never hides a loss. */
function paint(mark, fills) {
  mark.className = fills[0].verdict;
  mark.dataset.sign = [...new Set(fills.map((fill) => VERDICTS[fill.verdict].sign))].join("");
  mark.title = [...new Set(fills.map((fill) => `${fill.slot}: ${fill.verdict}`))].join("\n");
}
