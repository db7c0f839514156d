// Showing how two values differ: in which characters, white space included, and in type.

const MOST_COMPARED = 300;
const KEPT_AROUND = 18;
const VISIBLE = { " ": "\u2423", "\t": "\u21e5", "\n": "\u21b5" };

const typeOf = (value) => (!Array.isArray(value) ? "text" : /^[tf]/.test(value[0]) ? "flag" : "number");

/** For each character of two lists, whether it is outside their longest common subsequence. */
function unshared(first, second) {
  const marks = [first.map(() => true), second.map(() => true)];
  let [start, i, j] = [0, first.length, second.length];
  for (; start < Math.min(i, j) && first[start] === second[start]; start++) marks[0][start] = marks[1][start] = false;
  while (Math.min(i, j) > start && first[i - 1] === second[j - 1]) marks[0][--i] = marks[1][--j] = false;
  const [a, b] = [first.slice(start, i), second.slice(start, j)];
  if (Math.max(a.length, b.length) > MOST_COMPARED) return marks;
  const longest = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  a.forEach((one, x) => b.forEach((other, y) => {
    longest[x + 1][y + 1] = one === other ? longest[x][y] + 1 : Math.max(longest[x][y + 1], longest[x + 1][y]);
  }));
  for (let [x, y] = [a.length, b.length]; x && y; ) {
    if (a[x - 1] === b[y - 1]) marks[0][start + --x] = marks[1][start + --y] = false;
    else if (longest[x - 1][y] >= longest[x][y - 1]) x--;
    else y--;
  }
  return marks;
}

/** A letter or two that two different words happen to share is no likeness. */
function withoutChance(characters, marks) {
  const pieces = piecesOf(characters, marks);
  const isChance = ({ text }, at) => at > 0 && at < pieces.length - 1 && /^\p{L}{1,2}$/u.test(text);
  return pieces.flatMap((piece, at) => Array.from(piece.text, () => piece.isMarked || isChance(piece, at)));
}

/** The two sides of a lost pair as nodes, or null if they are too unlike for marks to help. */
function differences(key, response, { isBrief = false } = {}) {
  if (key.length !== 1 || response.length !== 1) return null;
  const values = [key[0], response[0]];
  const sides = values.map((value) => [...String(value)]);
  const lower = sides.map((side) => side.map((character) => character.toLowerCase()));
  const compared = lower[0].join("") === lower[1].join("") ? sides : lower;
  const marks = unshared(...compared).map((own, at) => withoutChance(sides[at], own));
  const shared = Math.min(...marks.map((own) => own.filter((isMarked) => !isMarked).length));
  if (compared === lower && 2 * shared < Math.min(sides[0].length, sides[1].length)) return null;
  const showsType = typeOf(values[0]) !== typeOf(values[1]);
  return sides.map((side, at) => [
    piecesOf(side, marks[at]).map(({ text, isMarked }) => (isMarked ? marked(text) : isBrief ? elided(text) : text)),
    showsType ? element("span", { class: "type" }, typeOf(values[at])) : [],
  ]);
}

function piecesOf(characters, marks) {
  const pieces = [];
  characters.forEach((character, at) => {
    if (pieces.at(-1)?.isMarked === marks[at]) pieces.at(-1).text += character;
    else pieces.push({ text: character, isMarked: marks[at] });
  });
  return pieces;
}

/** White space inside a marked phrase shows by its colour, so only that at the ends needs a sign. */
function marked(text) {
  const visible = (spaces) => Array.from(spaces, (space) => VISIBLE[space] ?? "\u237d").join("");
  return element("span", { class: "differs" }, text.replace(/^\s+|\s+$/g, visible));
}

const elided = (text) =>
  text.length > 3 * KEPT_AROUND ? `${text.slice(0, KEPT_AROUND)}\u2026${text.slice(-KEPT_AROUND)}` : text;
