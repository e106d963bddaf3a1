// The keyboard and the toasts, and what the other scripts share. Whatever has `data-key` is pressed by that key.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const toasts = document.querySelector(".toasts");
let chord = "";

// What one person keeps in one tab, from page to page.
const owner = `${document.body.dataset.user} `;
const kept = (name) => JSON.parse(sessionStorage.getItem(owner + name));
const keep = (name, value) => (value ? sessionStorage.setItem(owner + name, JSON.stringify(value)) : sessionStorage.removeItem(owner + name));
document.querySelector("form[action='/logout']")?.addEventListener("submit", () => sessionStorage.clear());

function editedItems() {
  const drafts = `${owner}draft decision `;
  const ids = Object.keys(sessionStorage).flatMap((name) => (name.startsWith(drafts) ? [name.slice(drafts.length)] : []));
  return ids.filter((id) => Object.keys(kept(`draft decision ${id}`).fields).some((key) => key !== "reason"));
}

// An item is often opened in a tab of its own, so a person's tabs tell each other what is edited in them.
const tabs = new BroadcastChannel(owner);
const announceEdits = () => tabs.postMessage({ edited: editedItems() });
tabs.addEventListener("message", ({ data }) => data.asks && announceEdits());

function say(message) {
  toasts.querySelector(".said")?.remove();
  const toast = element("div", { className: "toast said", textContent: message });
  toasts.prepend(toast);
  setTimeout(() => toast.remove(), 6000);
}

function press(key) {
  const current = document.querySelector(".row.current");
  const usable = (each) => each.dataset.key === key && !each.matches(":disabled") && !each.closest("[hidden]");
  const target = (current && all("[data-key]", current).find(usable)) || all("[data-key]:not(.row *)").find(usable);
  if (!target) explain(key, current);
  else if (target.matches("select, input:not([type=checkbox])")) target.focus();
  else if (!target.dataset.asks || confirm(target.dataset.asks)) target.click();
  return Boolean(target);
}

// A key that does nothing says so, or the next one is pressed in the belief that it worked.
function explain(key, current) {
  const title = (current?.querySelector(".subject") ?? document.querySelector("h1"))?.textContent;
  if (key === "a" && document.querySelector("[data-submits]")) {
    say(`“${title}” was not approved. Check it, and then press Ctrl+Enter.`);
  } else if (key === "x" && current && document.getElementById("selection")) {
    say(`“${title}” cannot be selected: it must be decided by itself.`);
  } else if (!current && all(".row [data-key]").some((each) => each.dataset.key === key)) {
    say("No row is under the cursor. Press j to move to one.");
  }
}

// In a note, in the search box, on a link or on Skip, Ctrl+Enter means something else. Held down, it would go on to the next item.
function submitByKey(event) {
  const button = document.querySelector("[data-submits]");
  const { target } = event;
  if (!button || target.matches("a, [name=kind]:not([data-submits])") || (target.form && target.form !== button.form)) return;
  event.preventDefault();
  if (event.repeat) return;
  // The second press of two lands on the next item, or on a new concern, which nobody has looked at.
  const last = kept("approved");
  const isEcho = last && (last.action !== button.form.action || "anyway" in button.dataset) && Date.now() - last.at < 1500;
  if (button.matches(":disabled")) return say("Nothing was approved. Choose an action first.");
  if (isEcho && !button.dataset.key) return explain("a", null);
  keep("approved", { action: button.form.action, at: Date.now() });
  button.click();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (document.querySelector("dialog[open]")) return;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) return submitByKey(event);
  if (key === "Escape") return target.blur(), all(".menu[open]").forEach((menu) => (menu.open = false));
  if (event.ctrlKey || event.metaKey || event.altKey || key === "Shift") return;
  if (target.matches("select, textarea, input:not([type=checkbox])")) return;
  if (key === "Enter" && target.matches("a, button, summary")) return;
  // With Caps Lock on, the key for one item and the key for the selected must not change places.
  const typed = chord + (key.length > 1 ? key : event.shiftKey ? key.toUpperCase() : key.toLowerCase());
  const moves = { j: 1, k: -1, ...(document.querySelector(".row.current") && { ArrowDown: 1, ArrowUp: -1 }) };
  chord = typed === "g" ? "g " : "";
  if (typed in moves) document.dispatchEvent(new CustomEvent("step", { detail: moves[typed] }));
  // A key that is held down must not decide one item after another.
  else if (event.repeat || !press(typed === "o" ? "Enter" : typed)) return;
  event.preventDefault();
});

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
  // A disabled button would not do, since Enter on a tick or a list passes over it to the next.
  if (target.matches("[data-inert]")) event.preventDefault();
  for (const menu of all(".menu[open]")) if (!menu.contains(target)) menu.open = false;
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

for (const toast of all("[data-seconds]")) {
  const ends = Date.now() + 1000 * toast.dataset.seconds;
  const left = toast.querySelector(".left");
  const ticking = setInterval(() => {
    if (left) left.textContent = `${Math.ceil((ends - Date.now()) / 1000)} s`;
    if (Date.now() >= ends) clearInterval(ticking), toast.remove();
  }, 200);
}

if (document.querySelector("[data-reloads]")) setTimeout(() => location.replace(location.pathname), 2000);

// A decision may come back when its undo window ends, while its page is still open.
function watchReturns() {
  const holder = document.getElementById("returned");
  const toast = holder.querySelector("[data-news]");
  if (toast && Number(toast.dataset.news) <= kept("dismissed")) toast.remove();
  toast?.querySelector("button").addEventListener("click", () => (keep("dismissed", Number(toast.dataset.news)), toast.remove()));
  if (!holder.dataset.due) return;
  const ask = async () => {
    const answer = await fetch("/returned", { redirect: "manual" }).catch(() => null);
    if (!answer?.ok) return;
    holder.outerHTML = await answer.text();
    watchReturns();
  };
  setTimeout(ask, 1000 * Math.max(0, holder.dataset.due) + 2000);
}
watchReturns();
