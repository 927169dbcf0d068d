// Sorts and filters the table of students. Without it the page is whole, in the gradebook's order.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) {
    throw new Error(`the page has no ${selector}`);
  }
  return element;
}

const body = find("#marks tbody", HTMLTableSectionElement);
const headers = [...find("#marks thead tr", HTMLTableRowElement).cells];
const search = find("#search", HTMLInputElement);
const filter = find("#filter", HTMLSelectElement);
const shown = find("#shown", HTMLOutputElement);
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Ignores case and accents. Hangul falls into its letters, so half a syllable matches as it is typed.
 * @param {string} text
 * @returns {string}
 */
function folded(text) {
  return text.normalize("NFD").replace(/\p{Mark}/gu, "").toLowerCase();
}

const students = [...body.rows].map((row) => ({
  row,
  words: folded(`${row.firstElementChild?.textContent} ${row.lastElementChild?.textContent}`),
}));

/** Each value of the filter is a selector for something that a row must hold. */
function applyFilters() {
  const wanted = folded(search.value).split(/\s+/);
  let count = 0;
  for (const { row, words } of students) {
    const fits =
      wanted.every((word) => words.includes(word)) &&
      (filter.value === "" || row.querySelector(filter.value) !== null);
    row.hidden = !fits;
    count += Number(fits);
  }
  shown.value = `${count} of ${students.length}`;
}

/**
 * Marks start with the highest and names with the first; a second click turns the order round.
 * @param {HTMLTableCellElement} header
 */
function sortBy(header) {
  const isNumeric = "numeric" in header.dataset;
  const ascending = header.ariaSort === null ? !isNumeric : header.ariaSort === "descending";
  const sign = ascending ? 1 : -1;
  const keyed = students.map(({ row }) => {
    const cell = row.cells[header.cellIndex];
    const [mark, text] = [Number(cell.dataset.mark), cell.textContent.trim()];
    return { row, mark, text, isBlank: isNumeric ? Number.isNaN(mark) : text === "" };
  });
  // A mark that is not known is neither high nor low, so it comes last either way.
  keyed.sort((a, b) =>
    a.isBlank || b.isBlank
      ? Number(a.isBlank) - Number(b.isBlank)
      : sign * (isNumeric ? a.mark - b.mark : collator.compare(a.text, b.text)),
  );
  // Emptied first, as taking rows out of a long table one by one is slow.
  body.replaceChildren();
  body.append(...keyed.map(({ row }) => row));
  for (const other of headers) {
    other.ariaSort = null;
  }
  header.ariaSort = ascending ? "ascending" : "descending";
}

for (const header of headers) {
  header.addEventListener("click", () => sortBy(header));
}
search.addEventListener("input", applyFilters);
filter.addEventListener("change", applyFilters);
applyFilters();
