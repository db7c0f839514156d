// A message's text, with the words of its fills marked.

// How many characters apart two words may be, and still be one passage.
const PASSAGE_REACH = 250;

// Each ideograph counts as a word, since no spaces show where words end.
const WORD = /\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{N}\p{M}])+/gu;
const wordsOf = (text) =>
  Array.from(text.matchAll(WORD), (found) => (
    { word: folded(found[0]), start: found.index, end: found.index + found[0].length }
  ));

/** Cut a text into runs, each with all the fills whose words stand there. */
function runsOf(text, fills) {
  const words = wordsOf(text);
  const positions = new Map();
  words.forEach(({ word }, at) => positions.get(word)?.push(at) ?? positions.set(word, [at]));
  const owners = words.map(() => new Set());
  for (const fill of fills) {
    for (const phrase of [...fill.key, ...fill.response].flat().map(wordsOf)) {
      for (const first of positions.get(phrase[0]?.word) ?? []) {
        if (!phrase.every(({ word }, at) => words[first + at]?.word === word)) continue;
        phrase.forEach((_, at) => owners[first + at].add(fill));
      }
    }
  }
  const runs = [];
  words.forEach(({ start, end }, at) => {
    const here = [...owners[at]];
    const last = runs.at(-1);
    const continues = last?.at === at - 1 && last.fills.length === here.length;
    if (continues && last.fills.every((fill) => owners[at].has(fill))) Object.assign(last, { end, at });
    else if (here.length) runs.push({ start, end, at, fills: here });
  });
  return runs;
}

/** The colour is that of the worst verdict, so that a mark never hides a loss. */
function paint(mark, fills) {
  mark.className = fills[0].verdict;
  mark.dataset.sign = [...new Set(fills.map((fill) => VERDICTS[fill.verdict].sign))].join("");
  mark.title = [...new Set(fills.map((fill) => `${fill.slot}: ${fill.verdict}`))].join("\n");
}

/** Of some runs, the one with the most of the chosen fills around it. A rare word says more. */
function ownPassage(runs, chosen) {
  const times = new Map(chosen.map((fill) => [fill, runs.filter(({ fills }) => fills.includes(fill)).length]));
  const weight = (fills) => sum([...new Set(fills)].map((fill) => (times.has(fill) ? 1 / times.get(fill) : 0)));
  const around = ({ start }) => runs.filter((other) => Math.abs(other.start - start) <= PASSAGE_REACH);
  const weights = runs.map((one) => weight(around(one).flatMap(({ fills }) => fills)) + weight(one.fills) / 100);
  return runs[weights.indexOf(Math.max(...weights))];
}

/** `follow` is called with a fill when a mark is pressed. */
class MarkedText {
  constructor({ text, fills }, search, follow) {
    const hits = hitsIn(text, search);
    const nodes = [];
    let done = 0;
    this.runs = runsOf(text, fills.filter((fill) => run.slots[fill.slot].isQuoted));
    for (const one of this.runs) {
      one.mark = this.mark(one.fills, withHits(text, hits, one.start, one.end), follow);
      nodes.push(withHits(text, hits, done, one.start), one.mark);
      done = one.end;
    }
    this.element = element("div", { class: "text" }, nodes, withHits(text, hits, done));
  }

  /** Each press leads to the next of the rows that have these words, losses first. */
  mark(fills, words, follow) {
    const rank = (fill) => Object.keys(VERDICTS).indexOf(fill.verdict);
    fills.sort((a, b) => rank(a) - rank(b));
    const mark = element("mark", { tabindex: 0, role: "link" }, words);
    let presses = 0;
    const press = () => follow(fills[presses++ % fills.length]);
    mark.addEventListener("click", press);
    mark.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      press();
    });
    paint(mark, fills);
    return mark;
  }

  /** Show only the words of some fills under their own verdicts, or all again if there are none. */
  show(chosen) {
    for (const one of this.runs) {
      const own = one.fills.filter((fill) => chosen.includes(fill));
      paint(one.mark, own.length ? own : one.fills);
      if (chosen.length) one.mark.classList.add(own.length ? "chosen" : "other");
    }
  }

  scrollTo(chosen) {
    const runs = this.runs.filter(({ fills }) => fills.some((fill) => chosen.includes(fill)));
    if (runs.length) this.element.scrollTop = ownPassage(runs, chosen).mark.offsetTop - this.element.clientHeight / 3;
  }
}
