// The keyboard, and the few conveniences that need a script. Whatever has `data-key` is pressed by that key.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const rows = all("main .row");
const place = `row:${location.pathname}${location.search}`;
let current = null;
let chord = "";

function point(row, { scroll = true } = {}) {
  current?.classList.remove("current");
  current = row;
  row.classList.add("current");
  // The place is kept, and not the item, so that after a decision the next row is under the hand.
  sessionStorage.setItem(place, rows.indexOf(row));
  if (scroll) {
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }
}

function step(by) {
  const index = current ? rows.indexOf(current) + by : 0;
  if (rows[index]) point(rows[index]);
}

function press(key) {
  const usable = (each) => each.dataset.key === key && !each.matches(":disabled") && !each.closest("[hidden]");
  const target = (current && all("[data-key]", current).find(usable)) || all("[data-key]:not(.row *)").find(usable);
  if (target?.matches("select, input:not([type=checkbox])")) target.focus();
  else target?.click();
  return Boolean(target);
}

// In a note, in the search box or on a link, Ctrl+Enter means something else. Held down, it would go on to the next item.
function submitByKey(event) {
  const button = document.querySelector("[data-submits]");
  const { target } = event;
  if (!button || target.matches("a") || (target.form && target.form !== button.form)) return;
  event.preventDefault();
  if (!event.repeat) button.click();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) return submitByKey(event);
  if (key === "Escape") return target.blur(), all(".menu[open]").forEach((menu) => (menu.open = false));
  if (event.ctrlKey || event.metaKey || event.altKey || key === "Shift" || document.querySelector("dialog[open]")) return;
  if (target.matches("select, textarea, input:not([type=checkbox])")) return;
  if (key === "Enter" && target.matches("a, button, summary")) return;
  // With Caps Lock on, the key for one item must not become the key for all.
  const typed = chord + (key.length === 1 && !event.shiftKey ? key.toLowerCase() : key);
  const moves = { j: 1, k: -1, ...(current && { ArrowDown: 1, ArrowUp: -1 }) };
  chord = typed === "g" ? "g " : "";
  if (typed in moves) step(moves[typed]);
  // A key that is held down must not decide one item after another.
  else if (event.repeat || !press(typed === "o" ? "Enter" : typed)) return;
  event.preventDefault();
});

for (const row of rows) {
  row.addEventListener("focusin", () => point(row, { scroll: false }));
  row.addEventListener("click", (event) => {
    if (!event.target.closest("a, button, input, .pick") && getSelection().isCollapsed) row.querySelector("a.subject")?.click();
  });
}
if (rows.length && sessionStorage.getItem(place) && !document.getElementById("decision")) {
  point(rows[Math.min(Number(sessionStorage.getItem(place)), rows.length - 1)]);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.dataset.sent || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
  form.dataset.sent = "yes";
});
addEventListener("pageshow", () => all("[data-sent]").forEach((form) => delete form.dataset.sent));

document.addEventListener("click", (event) => {
  const { target } = event;
  // The second half of a double click can land on the next page, where another item's button is under the pointer.
  if (event.detail > 1 && target.closest("form[method=post] button")) event.preventDefault();
  for (const menu of all(".menu[open]")) if (!menu.contains(target)) menu.open = false;
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

const selection = document.getElementById("selection");
function showSelection() {
  if (!selection) return;
  const count = all("[form=selection]:checked").length;
  selection.hidden = count === 0;
  selection.querySelector("[data-selected]").textContent = count;
}
document.addEventListener("change", showSelection);
// Going back restores the ticks, and the key that applies them would otherwise apply all.
addEventListener("pageshow", showSelection);

for (const toast of all("[data-seconds]")) {
  const ends = Date.now() + 1000 * toast.dataset.seconds;
  const left = toast.querySelector(".left");
  const ticking = setInterval(() => {
    if (left) left.textContent = `${Math.ceil((ends - Date.now()) / 1000)} s`;
    if (Date.now() >= ends) clearInterval(ticking), toast.remove();
  }, 200);
}

if (document.querySelector("[data-reloads]")) setTimeout(() => location.replace(location.pathname), 2000);

// An action shows only its own fields.
for (const card of all("[data-action]")) {
  const menu = card.querySelector("select");
  const show = () => {
    const wanted = menu.selectedOptions[0].dataset.fields.split(" ");
    for (const label of all("[data-field]", card)) label.hidden = !wanted.includes(label.dataset.field);
  };
  menu.addEventListener("change", show);
  for (const button of all("[data-reading]", card)) {
    button.addEventListener("click", () => {
      const payload = JSON.parse(button.dataset.payload);
      menu.value = button.dataset.reading;
      for (const label of all("[data-field]", card)) label.querySelector("input").value = payload[label.dataset.field] ?? "";
      show();
    });
  }
}

// A field lights its box on the page, and a box leads to its field.
const boxes = all("[data-box]");
for (const input of all("[data-shows]")) {
  const own = boxes.filter((box) => box.dataset.box === input.dataset.shows);
  input.addEventListener("focus", () => {
    for (const box of boxes) box.classList.toggle("lit", own.includes(box));
    own[0]?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  });
  input.addEventListener("input", () => input.classList.toggle("changed", input.value !== input.defaultValue));
}
for (const box of boxes) {
  box.addEventListener("click", () => {
    const input = all("[data-shows]").find((each) => each.dataset.shows === box.dataset.box && !each.closest("[hidden]"));
    input?.closest("details")?.setAttribute("open", "");
    input?.select();
    input?.focus();
  });
}

let asking;
for (const input of all("[list=references]")) {
  input.addEventListener("input", () => {
    clearTimeout(asking);
    asking = setTimeout(async () => {
      const answer = await fetch(`/references?${new URLSearchParams({ q: input.value })}`);
      if (answer.ok && !answer.redirected) {
        input.list.replaceChildren(...(await answer.json()).map(([reference, kind]) => new Option(kind, reference)));
      }
    }, 150);
  });
}
