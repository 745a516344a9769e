"use strict";
const table = document.getElementById("rule-table");
const search = document.getElementById("search");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const collator = new Intl.Collator(undefined, { numeric: true });

// Example rows are neither searched nor sorted by.
const wordsIn = (element) =>
  [...element.querySelectorAll(".words")].map((words) => words.textContent).join(" ");
const texts = rows.map((row) => wordsIn(row).toLowerCase());

function filter() {
  const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  rows.forEach((row, at) => {
    row.hidden = !wanted.every((word) => texts[at].includes(word));
  });
  const shown = rows.filter((row) => !row.hidden).length;
  const frame = table.parentElement;
  document.getElementById("hint").hidden = frame.scrollHeight <= frame.clientHeight;
  document.getElementById("found").textContent = wanted.length
    ? `${shown} of ${rows.length} lines have "${wanted.join(" ")}".`
    : "";
}

// A cell without a figure goes last, whichever way the column is sorted.
function compare(a, b, sign) {
  if (a.dataset.value === undefined) return sign * collator.compare(wordsIn(a), wordsIn(b));
  const [x, y] = [a.dataset.value, b.dataset.value];
  return x === "" || y === "" ? (x === "") - (y === "") : sign * (x - y);
}

function sortBy(heading) {
  const earlier = heading.getAttribute("aria-sort");
  const descends = earlier ? earlier === "ascending" : heading.classList.contains("figure");
  const at = heading.cellIndex;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
  const sorted = [...rows].sort((a, b) => compare(a.cells[at], b.cells[at], descends ? -1 : 1));
  table.tBodies[0].replaceChildren();
  sorted.forEach((row) => table.tBodies[0].append(row));
}

headings.forEach((heading) => heading.addEventListener("click", () => sortBy(heading)));
search.addEventListener("input", filter);
search.parentElement.hidden = false;
filter();
addEventListener("beforeprint", () => {
  document.querySelectorAll("details").forEach((details) => (details.open = true));
});

// In a notebook's frame, following a link would load the notebook itself.
document.querySelectorAll("nav a").forEach((link) =>
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.hash).scrollIntoView();
  }),
);
