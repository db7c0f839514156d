"use strict";

const list = document.getElementById("messages");
const messages = [...list.children];
const [search, errorClass, order, shown] = ["search", "class", "order", "shown"].map((id) =>
  document.getElementById(id),
);

const byId = (a, b) => a.dataset.id.localeCompare(b.dataset.id, "en", { numeric: true });
const orders = {
  loss: (a, b) => b.dataset.loss - a.dataset.loss || byId(a, b),
  f: (a, b) => a.dataset.f - b.dataset.f || orders.loss(a, b),
  id: byId,
};

function filter() {
  const wanted = search.value.trim().toLowerCase();
  for (const message of messages) {
    const classes = message.dataset.classes.split(" ");
    const hasClass = !errorClass.value || classes.includes(errorClass.value);
    message.hidden = !hasClass || (wanted && !message.textContent.toLowerCase().includes(wanted));
  }
  const count = messages.filter((message) => !message.hidden).length;
  shown.textContent = `${count} of ${messages.length} messages`;
}

search.addEventListener("input", filter);
errorClass.addEventListener("change", filter);
order.addEventListener("change", () => {
  for (const message of messages.sort(orders[order.value])) list.append(message);
});
for (const bar of document.querySelectorAll(".bar")) {
  bar.addEventListener("click", () => {
    errorClass.value = bar.dataset.class;
    filter();
    document.getElementById("browse").scrollIntoView();
  });
}
if (messages.length) messages[0].open = true;
filter();
