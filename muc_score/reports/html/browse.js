// The list of messages and its controls. The address holds the whole choice, so links and Back work.

const PAGE_SIZE = 500;

const byId = (id) => document.getElementById(id);
const list = byId("messages");
const controls = { search: byId("search"), class: byId("class"), slot: byId("slot"), sort: byId("order") };
const DEFAULTS = {
  class: "", slot: "", near: "", confusion: "", search: "", sort: run.isAgainst ? "change" : "loss", message: "",
};
// A class and a slot combine. A near miss or a confusion stands for both.
const REPLACES = {
  class: ["near", "confusion"],
  slot: ["confusion"],
  near: ["class", "confusion"],
  confusion: ["class", "slot", "near"],
};

let choice = DEFAULTS;
let entries = [];
const drawBody = new WeakMap();

function choiceInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, given.get(name) ?? DEFAULTS[name]]));
}

function remember({ replace = false, state = null } = {}) {
  const changed = Object.entries(choice).filter(([name, value]) => value !== DEFAULTS[name]);
  const hash = `#${new URLSearchParams(changed)}`;
  if (hash !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"](state, "", hash);
}

function change(what, options) {
  choice = { ...choice, message: "", ...what };
  draw();
  remember(options);
}

function messageElement(entry) {
  const { message } = entry;
  const summary = summaryOf(entry, choice);
  const details = element("details", { class: "message", "data-id": message.id }, summary);
  drawBody.set(details, () => details.append(new Body(message, choice).element));
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    setOpen(details, !details.open);
    if (!details.open && choice.message !== message.id) return;
    choice = { ...choice, message: details.open ? message.id : "" };
    remember();
  });
  details.addEventListener("toggle", () => setOpen(details, details.open));
  return details;
}

function setOpen(details, isOpen) {
  if (isOpen && details.children.length === 1) drawBody.get(details)();
  details.open = isOpen;
}

function showUpTo(count) {
  for (const entry of entries.slice(list.children.length, count)) list.append(messageElement(entry));
  byId("more").hidden = list.children.length === entries.length;
}

function showTotals() {
  const count = sum(entries.map((entry) => entry.count));
  const cost = sum(entries.map((entry) => entry.cost));
  const about = [choice.class, choice.near, choice.confusion && "one confusion", choice.slot].filter(Boolean).join(" in ");
  const lost = `${count} lost fills, ${(cost * run.pointsPerCost).toFixed(2)} points of F${about && ` to ${about}`}`;
  byId("shown").textContent = `${entries.length} of ${run.messages.length} messages`;
  byId("total").textContent = isAboutChanges(choice) ? `with ${count} fills ${about}` : `with ${lost}`;
}

function showControls() {
  for (const [name, control] of Object.entries(controls)) control.value = choice[name];
  for (const name of FILTERS) {
    for (const bar of document.querySelectorAll(`button[data-${name}]`)) {
      bar.setAttribute("aria-pressed", bar.dataset[name] === choice[name]);
    }
  }
  byId("open-all").textContent = "Open all";
}

/** The place of the chosen message in the list. A link never opens another in its stead. */
function placeOfChosen() {
  const place = entries.findIndex((entry) => entry.message.id === choice.message);
  const unlisted = place < 0 && run.messages.find((message) => message.id === choice.message);
  byId("notice").hidden = place >= 0 || !choice.message;
  byId("notice").textContent = unlisted
    ? `${choice.message} does not match this choice, and is shown only because the link names it.`
    : `There is no message ${choice.message} in this report.`;
  if (unlisted) entries.unshift(entryOf(unlisted, choice));
  return unlisted ? 0 : place;
}

/** Draw the list afresh, with the chosen message open or else the first. Return what to look at. */
function draw() {
  showControls();
  entries = listed(choice);
  showTotals();
  choice = { ...choice, message: choice.message || (entries[0]?.message.id ?? "") };
  const place = placeOfChosen();
  list.replaceChildren();
  showUpTo(place + PAGE_SIZE);
  if (place >= 0) setOpen(list.children[place], true);
  return byId("notice").hidden && place > 0 ? list.children[place] : byId("browse");
}

/** A page that was opened without a choice starts at its top, and so does a reload of it. */
function followAddress(event) {
  const isFresh = !event && (!location.hash || history.state === "fresh");
  choice = choiceInAddress();
  const target = draw();
  remember({ replace: true, state: isFresh ? "fresh" : null });
  if (!isFresh) target.scrollIntoView();
}

function showConfusions() {
  const rows = run.confusions.map(([slot, key, response, count], at) => {
    const sides = differences(key, response, { isBrief: true }) ?? [key, response].map((side) => elided(side.join(" / ")));
    const name = element("button", { type: "button", class: "chooser", "data-confusion": at + 1 }, breakable(slot));
    const row = element("tr", {}, [name, ...sides, String(count)].map((cell) => element("td", {}, cell)));
    row.addEventListener("click", ({ target }) => target === name || name.click());
    return row;
  });
  byId("confusions")?.append(table("confusions", "", ["Slot", "Key", "Response", "Times"], element("tbody", {}, rows)));
}

function press(name, value) {
  const isPressed = choice[name] === value;
  change({ ...Object.fromEntries(REPLACES[name].map((other) => [other, ""])), search: "", [name]: isPressed ? "" : value });
  if (isPressed) return;
  byId("browse").scrollIntoView();
  list.querySelector("summary")?.focus({ preventScroll: true });
}

showConfusions();
for (const name of ["class", "slot", "sort"]) {
  controls[name].addEventListener("change", () => change({ [name]: controls[name].value }));
}
// One search is one step of the history, however many keys it takes.
controls.search.addEventListener("input", () =>
  change({ search: controls.search.value }, { replace: Boolean(choice.search && controls.search.value) }),
);
for (const name of FILTERS) {
  for (const bar of document.querySelectorAll(`button[data-${name}]`)) {
    bar.addEventListener("click", () => press(name, bar.dataset[name]));
  }
}
byId("clear").addEventListener("click", () => change(DEFAULTS));
byId("more").addEventListener("click", () => showUpTo(list.children.length + PAGE_SIZE));
byId("open-all").addEventListener("click", ({ target }) => {
  const opens = target.textContent === "Open all";
  for (const details of list.children) setOpen(details, opens);
  target.textContent = opens ? "Close all" : "Open all";
});
// The list is drawn anew at each step, so an offset that the browser remembers would be wrong.
history.scrollRestoration = "manual";
addEventListener("popstate", followAddress);

byId("legend").append(...Object.keys(VERDICTS).map(badge));
followAddress();
