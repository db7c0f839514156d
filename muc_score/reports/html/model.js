// The run's data, and which of it a choice of class, slot and search picks out.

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

for (const message of run.messages) {
  const objects = message.groups.flatMap((group) => group.objects);
  for (const object of objects) {
    object.fills = object.fills.map(([slot, key, response, verdict, reason, errorClass]) => (
      { slot, key, response, verdict, reason, errorClass, cost: VERDICTS[verdict].cost }
    ));
  }
  message.fills = objects.flatMap((object) => object.fills);
  message.changes = message.changes.map(([slot, key, before, after, was, is, isFixed]) => (
    { slot, key, before, after, was, is, errorClass: isFixed ? "fixed" : "broken" }
  ));
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const isAboutChanges = (choice) => choice.class === "fixed" || choice.class === "broken";
const isNarrowed = (choice) => Boolean(choice.class || choice.slot);

/** Whether a lost fill or a change is of the chosen class and slot. */
function isPicked(item, choice) {
  const hasClass = choice.class ? item.errorClass === choice.class : Boolean(item.errorClass);
  return hasClass && (!choice.slot || item.slot === choice.slot);
}

/** What a search looks in: the user's own words, and none of the page's. */
function searchable(message) {
  const values = message.fills.flatMap((fill) => [...fill.key, ...fill.response]);
  return [message.id, ...values, message.text ?? ""].join("\n");
}

const collator = new Intl.Collator("en", { numeric: true });
const ORDERS = {
  id: (a, b) => collator.compare(a.message.id, b.message.id),
  loss: (a, b) => b.cost - a.cost || b.count - a.count || ORDERS.id(a, b),
  f: (a, b) => (a.message.f ?? 1) - (b.message.f ?? 1) || ORDERS.loss(a, b),
};

/** The messages to list, each with the count and the cost of what the choice picks out in it. */
function listed(choice) {
  const wanted = folded(choice.search.trim());
  const entries = [];
  for (const message of run.messages) {
    const items = isAboutChanges(choice) ? message.changes : message.fills;
    const picked = items.filter((item) => isPicked(item, choice));
    if (isNarrowed(choice) && !picked.length) continue;
    if (wanted && !(message.folded ??= folded(searchable(message))).includes(wanted)) continue;
    entries.push({ message, count: picked.length, cost: sum(picked.map((item) => item.cost ?? 0)) });
  }
  return entries.sort(Object.hasOwn(ORDERS, choice.sort) ? ORDERS[choice.sort] : ORDERS.loss);
}

/** A cost in points of the run's F, with enough decimals to tell one fill from none. */
function points(cost) {
  const decimals = Math.max(2, Math.ceil(-Math.log10(run.pointsPerCost)));
  return (cost * run.pointsPerCost).toFixed(decimals);
}
