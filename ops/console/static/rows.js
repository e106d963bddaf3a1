// Lists: the cursor and the selection. Both belong to items and not to places, since rows come, go and move.
"use strict";

const rows = all("main .row");
const here = `${location.pathname}${location.search}`;
const nameOf = (row) => row.id || row.querySelector("a.subject")?.getAttribute("href");
const rowNamed = (name) => rows.find((row) => nameOf(row) === name);
// Where `j` and `k` start while there is no cursor.
let start = rows[0];

function remember(row, { cleared = false } = {}) {
  const following = rows.slice(rows.indexOf(row) + 1).map(nameOf);
  keep(`cursor ${here}`, { name: nameOf(row), following, cleared });
}

function point(row, { scroll = true } = {}) {
  document.querySelector(".row.current")?.classList.remove("current");
  row.classList.add("current");
  remember(row);
  if (scroll) {
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
}

document.addEventListener("step", ({ detail: by }) => {
  const current = document.querySelector(".row.current");
  const next = current ? rows[rows.indexOf(current) + by] : start;
  if (next) point(next);
});

for (const row of rows) {
  row.addEventListener("focusin", () => point(row, { scroll: false }));
  row.addEventListener("click", (event) => {
    if (!event.target.closest("a, button, input, details, .pick") && getSelection().isCollapsed) row.querySelector("a.subject")?.click();
  });
  row.addEventListener("submit", ({ submitter }) => remember(row, { cleared: ["a", "r", "z"].includes(submitter?.dataset.key) }));
}

const cursor = kept(`cursor ${here}`);
if (cursor && !document.getElementById("decision")) {
  const next = cursor.following.map(rowNamed).find(Boolean);
  // Only a row that this person has just cleared hands the cursor on. One that went otherwise leaves none.
  const isHandedOn = cursor.cleared && !document.querySelector(".toasts > .bad");
  const row = rowNamed(cursor.name) ?? (isHandedOn ? next : null);
  start = next ?? start;
  if (row) point(row);
  else keep(`cursor ${here}`, { ...cursor, cleared: false });
}

// A group's button counts what it will take.
function countOneLess(form) {
  const count = (form.elements.counted.value -= 1).toLocaleString("en");
  const button = form.querySelector("button");
  button.querySelector("[data-counted]").textContent = count;
  if (button.dataset.asks) button.dataset.asks = button.dataset.asks.replace(/\d[\d,]*/, count);
  if (count === "0") form.remove();
}

// Accepting an item as it was read would publish the values that this person has begun to correct.
const spared = new Set();
function spare(id) {
  if (spared.has(id)) return;
  spared.add(id);
  for (const form of all("form[action='/bulk']")) form.append(element("input", { type: "hidden", name: "spared", value: id }));
  const row = rowNamed(`row-${id}`);
  if (!row) return;
  const open = element("a", { className: "button", href: `/items/${id}`, textContent: "Open" });
  open.dataset.key = "a";
  row.querySelector("[data-accepts]")?.replaceWith(open);
  row.querySelector(".line").append(element("span", { className: "tag warn", textContent: "Edited, not approved" }));
  const [tick, bulk] = [row.querySelector("[form=selection]"), row.closest(".group").querySelector("form[action='/bulk']")];
  if (!tick) return;
  tick.remove();
  document.dispatchEvent(new Event("change"));
  if (bulk) countOneLess(bulk);
}
editedItems().forEach(spare);
tabs.addEventListener("message", ({ data }) => data.edited?.forEach(spare));
tabs.postMessage({ asks: true });

const selection = document.getElementById("selection");
if (selection) {
  const ticks = all("[form=selection]");
  // A tick stands only while its row suggests the same.
  const shown = (tick) => `${tick.value} ${tick.closest(".row").dataset.seen}`;
  const show = () => {
    const ticked = ticks.filter((tick) => tick.isConnected && tick.checked);
    selection.hidden = ticked.length === 0;
    selection.querySelector("[data-selected]").textContent = ticked.length;
    keep(`selection ${here}`, ticked.map(shown));
  };
  const restore = () => {
    const before = kept(`selection ${here}`) ?? [];
    for (const tick of ticks) tick.checked = before.includes(shown(tick));
    show();
  };
  restore();
  addEventListener("pageshow", restore);
  document.addEventListener("change", show);
  selection.addEventListener("submit", () => keep(`selection ${here}`, []));
}
