// The list of messages and its controls. The address holds the whole choice, so links and Back work.

const PAGE_SIZE = 500;

const byId = (id) => document.getElementById(id);
const list = byId("messages");
const controls = { search: byId("search"), class: byId("class"), slot: byId("slot"), sort: byId("order") };
const DEFAULTS = { message: "", search: "", class: "", slot: "", sort: "loss" };

let choice = DEFAULTS;
let entries = [];
const drawBody = new WeakMap();

function choiceInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, given.get(name) ?? DEFAULTS[name]]));
}

function remember(change, { replace = false } = {}) {
  choice = { ...choice, ...change };
  const changed = Object.entries(choice).filter(([name, value]) => value !== DEFAULTS[name]);
  const hash = `#${new URLSearchParams(changed)}`;
  if (hash !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"](null, "", hash);
}

function change(what, options) {
  remember({ message: "", ...what }, options);
  draw();
}

function messageElement(entry) {
  const { message } = entry;
  const summary = summaryOf(entry, choice);
  const details = element("details", { class: "message", "data-id": message.id }, summary);
  drawBody.set(details, () => details.append(new Body(message, choice).element));
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    setOpen(details, !details.open);
    if (details.open) remember({ message: message.id });
    else if (choice.message === message.id) remember({ message: "" });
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
  const about = [choice.class, choice.slot].filter(Boolean).join(" in ");
  const lost = `${count} lost fills, ${(cost * run.pointsPerCost).toFixed(2)} points of F${about && ` to ${about}`}`;
  byId("shown").textContent = `${entries.length} of ${run.messages.length} messages`;
  byId("total").textContent = isAboutChanges(choice) ? `with ${count} fills ${about}` : `with ${lost}`;
}

/** Draw the list afresh, and return the message that the choice opens. */
function draw() {
  for (const [name, control] of Object.entries(controls)) control.value = choice[name];
  for (const bar of document.querySelectorAll("[data-class], [data-slot]")) {
    bar.setAttribute("aria-pressed", bar.dataset.class === choice.class || bar.dataset.slot === choice.slot);
  }
  entries = listed(choice);
  const position = Math.max(0, entries.findIndex((entry) => entry.message.id === choice.message));
  list.replaceChildren();
  showUpTo(position + PAGE_SIZE);
  showTotals();
  byId("open-all").textContent = "Open all";
  const opened = list.children[position];
  if (opened) setOpen(opened, true);
  return opened;
}

function followAddress() {
  choice = choiceInAddress();
  const opened = draw();
  if (choice.message) opened?.scrollIntoView();
}

for (const name of ["class", "slot", "sort"]) {
  controls[name].addEventListener("change", () => change({ [name]: controls[name].value }));
}
// One search is one step of the history, however many keys it takes.
controls.search.addEventListener("input", () =>
  change({ search: controls.search.value }, { replace: Boolean(choice.search && controls.search.value) }),
);
for (const bar of document.querySelectorAll("[data-class], [data-slot]")) {
  bar.addEventListener("click", () => {
    change({ ...DEFAULTS, ...bar.dataset });
    byId("browse").scrollIntoView();
    list.querySelector("summary")?.focus({ preventScroll: true });
  });
}
byId("clear").addEventListener("click", () => change(DEFAULTS));
byId("more").addEventListener("click", () => showUpTo(list.children.length + PAGE_SIZE));
byId("open-all").addEventListener("click", ({ target }) => {
  const opens = target.textContent === "Open all";
  for (const details of list.children) setOpen(details, opens);
  target.textContent = opens ? "Close all" : "Open all";
});
addEventListener("popstate", followAddress);

byId("legend").append(...Object.keys(VERDICTS).map(badge));
followAddress();
