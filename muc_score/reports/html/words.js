// Finding words whatever their case, accents and quotes. Text only ever becomes text nodes.

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat(Infinity)) made.append(child);
  return made;
}

function folded(text) {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201c\u201d]/g, '"')
    .toLowerCase()
    .replaceAll("\u03c2", "\u03c3");
}

/** The [start, end] of each hit of a search, as offsets into the text as it is written. */
function hitsIn(text, search) {
  const wanted = folded(search.trim());
  const flat = folded(text);
  if (!wanted || !flat.includes(wanted)) return [];
  const origins = [];
  let offset = 0;
  for (const character of text) {
    origins.push(...Array(folded(character).length).fill(offset));
    offset += character.length;
  }
  const hits = [];
  for (let at = flat.indexOf(wanted); at >= 0; at = flat.indexOf(wanted, at + wanted.length)) {
    hits.push([origins[at], origins[at + wanted.length] ?? text.length]);
  }
  return hits;
}

/** The text from `start` to `end`, with the hits that fall in it shown. */
function withHits(text, hits, start = 0, end = text.length) {
  const nodes = [];
  for (const [from, to] of hits.filter(([from, to]) => from < end && to > start)) {
    const hit = text.slice(Math.max(from, start), Math.min(to, end));
    nodes.push(text.slice(start, from), element("span", { class: "hit" }, hit));
    start = to;
  }
  return [...nodes, text.slice(start, end)];
}

const highlighted = (text, search) => withHits(text, hitsIn(text, search));

/** A long path breaks after a dot, not inside a word. */
const breakable = (path) => path.split(/(?<=\.)/).map((step) => [step, element("wbr", {})]);
