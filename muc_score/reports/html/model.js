// The run's data, and which of it a choice of class, slot, near miss, confusion and search picks out.

const run = JSON.parse(document.getElementById("data").textContent);

// From worst to best. Every verdict has a sign as well as a colour, and costs as in the terminal.
const VERDICTS = {
  incorrect: { sign: "\u2717", cost: 2 },
  missing: { sign: "\u2212", cost: 1 },
  spurious: { sign: "+", cost: 1 },
  partial: { sign: "\u00bd", cost: 1 },
  correct: { sign: "\u2713", cost: 0 },
  optional: { sign: "?", cost: 0 },
};

// A side of a fill lists its alternatives. A number or a flag stands in a list of its own.
const asFill = ([slot, key, response, verdict, why, errorClass, near, confusion]) => (
  { slot, key, response, verdict, why, errorClass, near, confusion, cost: VERDICTS[verdict].cost }
);

for (const message of run.messages) {
  for (const group of message.groups) {
    group.objects = group.objects.map(([title, reason, depth, kind, fills]) => (
      { title, reason, depth, kind, fills: fills.map(asFill) }
    ));
  }
  message.fills = message.groups.flatMap((group) => group.objects).flatMap((object) => object.fills);
  message.changes = message.changes.map(([slot, key, before, after, was, is, isFixed]) => (
    { slot, key, before, after, was, is, errorClass: isFixed ? "fixed" : "broken" }
  ));
  message.shift = (message.f ?? 1) - (message.before ?? message.f ?? 1);
}

const FILTERS = ["class", "slot", "near", "confusion"];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const isAboutChanges = (choice) => choice.class === "fixed" || choice.class === "broken";
const isNarrowed = (choice) => FILTERS.some((name) => choice[name]);

/** Whether a fill is lost, or a change, in all the ways that were chosen. */
function isPicked(item, choice) {
  if (!item.errorClass) return false;
  const own = { class: item.errorClass, slot: item.slot, near: item.near, confusion: String(item.confusion) };
  return FILTERS.every((name) => !choice[name] || choice[name] === own[name]);
}

const wordsIn = (fill) => [...fill.key.flat(), ...fill.response.flat(), fill.slot, fieldOf(fill)];
const fieldOf = (fill) => run.slots[fill.slot].field.replaceAll("_", " ");

/** What a search looks in: the user's own words, and none of the page's. */
const searchable = (message) => [message.id, ...message.fills.flatMap(wordsIn), message.text ?? ""].join("\n");

const collator = new Intl.Collator("en", { numeric: true });
const ORDERS = {
  id: (a, b) => collator.compare(a.message.id, b.message.id),
  loss: (a, b) => b.cost - a.cost || b.count - a.count || ORDERS.id(a, b),
  f: (a, b) => (a.message.f ?? 1) - (b.message.f ?? 1) || ORDERS.loss(a, b),
  change: (a, b) => a.message.shift - b.message.shift || ORDERS.loss(a, b),
};

/** A message, with the count and the cost of what the choice picks out in it. */
function entryOf(message, choice) {
  const picked = (isAboutChanges(choice) ? message.changes : message.fills).filter((item) => isPicked(item, choice));
  return { message, count: picked.length, cost: sum(picked.map((item) => item.cost ?? 0)) };
}

function listed(choice) {
  const wanted = folded(choice.search.trim());
  const entries = run.messages
    .map((message) => entryOf(message, choice))
    .filter(({ count }) => count || !isNarrowed(choice))
    .filter(({ message }) => !wanted || (message.folded ??= folded(searchable(message))).includes(wanted));
  entries.sort(Object.hasOwn(ORDERS, choice.sort) ? ORDERS[choice.sort] : ORDERS.loss);
  // Whoever asks what was fixed wants the largest rise first.
  return choice.sort === "change" && choice.class === "fixed" ? entries.reverse() : entries;
}

/** A cost in points of the run's F, with enough decimals to tell one fill from none. */
function points(cost) {
  const decimals = Math.max(2, Math.ceil(-Math.log10(run.pointsPerCost)));
  return (cost * run.pointsPerCost).toFixed(decimals);
}
