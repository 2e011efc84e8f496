// Collects the marks that are typed on the class's page, and saves them as an overrides file.
"use strict";

const saveButton = document.getElementById("save");
const entries = [...document.querySelectorAll(".entry")].map((box) => ({
  box,
  score: box.querySelector(".score"),
  reason: box.querySelector(".reason-given"),
  // With the work's fingerprint, so that a mark does not come back for other work.
  key: JSON.stringify(["stepcheck", location.pathname, box.dataset]),
}));
let unsaved = false;

const typed = (entry) => entry.score.value.trim().replace(",", ".");
const isValid = (entry) =>
  /^(\d{1,12}(\.\d{0,20})?|\.\d{1,20})$/.test(typed(entry)) && Number(typed(entry)) <= Number(entry.box.dataset.most);
const isWrong = (entry) => typed(entry) !== "" && !isValid(entry);

// A browser may forbid storage to a local file. The marks then last until the page is closed.
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

function refresh() {
  for (const entry of entries) {
    entry.box.classList.toggle("done", isValid(entry));
    entry.score.setAttribute("aria-invalid", isWrong(entry));
  }
  const state = unsaved ? ", not yet saved" : "";
  document.getElementById("count").value = `${entries.filter(isValid).length} of ${entries.length} entered${state}`;
}

function enter(entry, score = entry.score.value, reason = entry.reason.value) {
  if (score !== entry.score.value) entry.score.value = score;
  if (reason !== entry.reason.value) entry.reason.value = reason;
  stored((storage) => storage.setItem(entry.key, JSON.stringify([score, reason])));
  unsaved = true;
}

function goOnFrom(entry) {
  const at = entries.indexOf(entry);
  const next = [...entries.slice(at + 1), ...entries.slice(0, at)].find((each) => !isValid(each));
  (next ? next.score : saveButton).focus({ preventScroll: true });
  next?.box.closest("article").scrollIntoView();
}

// An apostrophe keeps a spreadsheet from running the text as a formula.
function cell(text = "") {
  const safe = /^\s*[-=+@]/.test(text) && !/^\s*[-+][\d.,]*\s*$/.test(text) ? `'${text}` : text;
  return /[",;\t|\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function overridesFile() {
  const table = JSON.parse(saveButton.dataset.table);
  const headings = [...new Set([...table.headings, "question", "reason", "work"])];
  const added = entries
    .filter(isValid)
    .map((entry) => ({ ...entry.box.dataset, score: typed(entry), reason: entry.reason.value.trim() }));
  const rows = [headings, ...[...table.rows, ...added].map((row) => headings.map((heading) => row[heading]))];
  const text = rows.map((row) => row.map((each) => cell(each)).join(",") + "\r\n").join("");
  // Excel reads a name with an accent rightly only after a byte order mark.
  return /[^\x00-\x7f]/.test(text) ? "\ufeff" + text : text;
}

saveButton.addEventListener("click", () => {
  const wrong = entries.find(isWrong);
  if (wrong) return wrong.score.focus();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([overridesFile()], { type: "text/csv" }));
  link.download = saveButton.dataset.name;
  link.click();
  unsaved = false;
  refresh();
});

for (const entry of entries) {
  [entry.score.value, entry.reason.value] = stored((storage) => JSON.parse(storage.getItem(entry.key))) ?? ["", ""];
  entry.box.addEventListener("input", () => {
    enter(entry);
    refresh();
  });
  entry.box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches("input") || event.isComposing) return;
    event.preventDefault();
    if (!isWrong(entry)) goOnFrom(entry);
  });
  entry.box.addEventListener("click", ({ target }) => {
    if (target.matches(".quick")) {
      enter(entry, target.textContent);
      entry.reason.focus();
    } else if (target.matches(".like") && isValid(entry)) {
      const empty = entries.filter((each) => target.closest(".alike").contains(each.box) && !typed(each));
      for (const each of empty) enter(each, entry.score.value, each.reason.value || entry.reason.value);
    }
    refresh();
  });
}
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
refresh();
