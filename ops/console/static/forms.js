// An item's forms: what was typed in them, what they will publish, and the boxes on the documents' pages.
"use strict";

const decision = document.getElementById("decision");
const cards = () => all("[data-action]");
const TYPED = "select, textarea, input:not([type=hidden], [type=password])";
// The inputs of a document's lines belong to the form, and stand outside it.
const inputsOf = (form) => [...form.elements].filter((each) => each.matches(TYPED));
const labelOf = (input) => input.ariaLabel ?? [...(input.closest("label")?.childNodes ?? [])].find((node) => node.data?.trim())?.data.trim();
const valueOf = (input) => (input.type === "checkbox" ? (input.checked ? "yes" : "") : input.value);
const shownOf = (input) => input.selectedOptions?.[0]?.text ?? valueOf(input);

function fill(input, value) {
  if (input.type === "checkbox") input.checked = Boolean(value);
  else input.value = value;
}

// A card's place changes when its item is read again, and its topic does not.
function keyOf(input) {
  const card = input.closest("[data-action]");
  return card ? input.name.replace(/^action\.\d+/, card.dataset.action) : input.name;
}

// An order may have hundreds of lines, so a row's list of them is filled only when it is needed.
function offerChoices(select) {
  if (!select.dataset?.choices) return;
  const [value, choices] = [select.value, document.getElementById(select.dataset.choices).content.cloneNode(true)];
  delete select.dataset.choices;
  select.replaceChildren(select.options[0], choices);
  if (value && ![...select.options].some((option) => option.value === value)) select.add(new Option("None of them", value));
  select.value = value;
}
for (const kind of ["focusin", "pointerdown"]) document.addEventListener(kind, ({ target }) => offerChoices(target));

// Adds a copy of the last, blank, line or action. Those that a draft has filled are added at once.
function offerMore(button) {
  const blank = document.querySelector(button.dataset.adds).cloneNode(true);
  const onward = (text) => text.replace(/^(action\.|line\.\d+\.|new )(\d+)/, (_, start, place) => start + (Number(place) + 1));
  const next = () => {
    for (const input of all("[name]", blank)) input.name = onward(input.name);
    if (blank.dataset.action) blank.dataset.action = onward(blank.dataset.action);
    return blank.cloneNode(true);
  };
  const add = (row) => document.querySelector(button.dataset.adds).after(row);
  const draft = kept(`draft ${decision.dataset.draft}`);
  const isDrafted = (row) => draft?.round === decision.dataset.round && all(TYPED, row).some((input) => keyOf(input) in draft.fields);
  let row = next();
  for (; isDrafted(row); row = next()) add(row);
  button.addEventListener("click", () => {
    add(row);
    decision.dispatchEvent(new CustomEvent("grown", { detail: all(TYPED, row) }));
    row.querySelector(TYPED).focus();
    row = next();
    refresh();
  });
}

// What is typed is kept in this tab until the form's round is over, so that it outlasts a note, an undo or a login.
function keepDraft(form) {
  const name = `draft ${form.dataset.draft}`;
  const stored = kept(name);
  const draft = stored?.round === form.dataset.round ? stored : { round: form.dataset.round, fields: {} };
  const save = () => keep(name, Object.keys(draft.fields).length ? draft : null);
  const unplaced = new Set(Object.keys(draft.fields));
  const watch = (input) => {
    const key = keyOf(input);
    const typed = draft.fields[key];
    if (typed) offerChoices(input);
    // A form that was refused comes back with what was typed in it.
    const was = typed && "refused" in form.dataset ? typed.was : valueOf(input);
    input.dataset.was = was;
    const mark = () => input.classList.toggle("changed", input.name !== "note" && valueOf(input) !== was);
    if (typed && (!input.options || [...input.options].some((option) => option.value === typed.value))) {
      typed.was = was;
      fill(input, typed.value);
      mark();
      input.closest("details")?.setAttribute("open", "");
      unplaced.delete(key);
    }
    input.addEventListener("input", () => {
      draft.fields[key] = { value: valueOf(input), was, label: labelOf(input), shown: shownOf(input) };
      if (valueOf(input) === was) delete draft.fields[key];
      mark();
      save();
      announceEdits();
    });
  };
  inputsOf(form).forEach(watch);
  form.addEventListener("grown", ({ detail }) => detail.forEach(watch));
  save();
  const notice = form.querySelector(".restored");
  if (!notice || !kept(name) || "refused" in form.dataset) return;
  for (const [key, { label, shown }] of Object.entries(draft.fields)) {
    const lost = unplaced.has(key) ? " (the form has changed, so enter it again)" : "";
    notice.querySelector("ul").append(element("li", { textContent: `${label}: ${shown || "empty"}${lost}` }));
  }
  notice.querySelector("a").addEventListener("click", () => keep(name, null));
  notice.hidden = false;
}

// An action shows only its own fields.
function showFields(card) {
  const wanted = card.querySelector("select").selectedOptions[0].dataset.fields.split(" ");
  for (const label of all("[data-field]", card)) label.hidden = !wanted.includes(label.dataset.field);
}

// A document shows the fields of its type and those that were read from it. The others are not sent.
function showDocumentFields(fields) {
  const wanted = `${fields.querySelector("select").selectedOptions[0].dataset.fields} ${fields.dataset.document}`.split(" ");
  for (const label of all("[data-field]", fields)) {
    label.hidden = label.querySelector("input").disabled = !wanted.includes(label.dataset.field);
  }
}

function isToBePublished(card) {
  if (!card.querySelector("select").value) return false;
  if (!("published" in card.dataset)) return true;
  const documents = card.dataset.published.split(" ");
  const documentOf = (input) => input.closest("[data-line]")?.dataset.line ?? input.name.split(".")[1];
  return all(".changed").some((input) => input.form === decision && (card.contains(input) || documents.includes(documentOf(input))));
}

function describe(card) {
  const [action, record] = [card.querySelector("select"), card.querySelector("[list=references]")];
  // A value that the action took from its document can be corrected in either.
  const tookFrom = (source, { dataset: { shows, was } }) =>
    source.dataset.shows === shows &&
    (was ? was === source.dataset.was || Number(was) === Math.abs(source.dataset.was || NaN) : !source.dataset.was && shows.startsWith(card.dataset.action.split(" ")[0]));
  const printed = (input) => all("[name^='document.'].changed").find((each) => tookFrom(each, input));
  const values = all("[data-field]:not([hidden]) input", card)
    .map((input) => [labelOf(input), (input.matches(".changed") ? input : (printed(input) ?? input)).value.trim()])
    .filter(([, value]) => value);
  for (const list of all("[data-field]:not([hidden]) textarea", card)) {
    const rows = list.value.split("\n").filter((line) => line.trim()).slice(1).length;
    if (rows) values.push([labelOf(list), `(${rows})`]);
  }
  const corrects = "published" in card.dataset || "corrects" in card.dataset ? "A correction: " : "";
  return corrects + [shownOf(action), record.value, ...values.map((pair) => pair.join(" "))].filter(Boolean).join(" · ");
}

// The button lists all that it will publish, since a long form scrolls out of sight behind it.
function refresh() {
  cards().forEach(showFields);
  all("[data-document]").forEach(showDocumentFields);
  const button = decision.querySelector("[data-submits]:has(.publishes)");
  if (!button) return;
  const lines = cards().filter(isToBePublished).map(describe);
  const mayClose = "mayClose" in button.dataset;
  button.disabled = !lines.length && !mayClose;
  if (lines.length > 1) lines.unshift(`${lines.length} actions:`);
  if (!lines.length) lines.push(mayClose ? "Nothing new" : "Nothing yet: choose an action");
  button.querySelector(".publishes").replaceChildren(...lines.map((line) => element("span", { textContent: line })));
}

if (decision) all("[data-adds]").forEach(offerMore);
all("form[data-draft]").forEach(keepDraft);
if (decision) {
  refresh();
  document.addEventListener("input", ({ target }) => target.form === decision && refresh());
}

const enter = (input, value) => (fill(input, value), input.dispatchEvent(new Event("input", { bubbles: true })));
for (const card of cards()) {
  for (const button of all("[data-record]", card)) {
    button.addEventListener("click", () => enter(card.querySelector("[list=references]"), button.dataset.record));
  }
  for (const button of all("[data-reading]", card)) {
    button.addEventListener("click", () => {
      const payload = JSON.parse(button.dataset.payload);
      enter(card.querySelector("select"), button.dataset.reading);
      for (const label of all("[data-field]", card)) enter(label.querySelector("input, textarea"), payload[label.dataset.field] ?? "");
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
document.addEventListener("input", ({ target: input }) => {
  if (!input.matches("[list=references]")) return;
  clearTimeout(asking);
  asking = setTimeout(async () => {
    const answer = await fetch(`/references?${new URLSearchParams({ q: input.value })}`);
    if (answer.ok && !answer.redirected) {
      input.list.replaceChildren(...(await answer.json()).map(([reference, kind]) => new Option(kind, reference)));
    }
  }, 150);
});
