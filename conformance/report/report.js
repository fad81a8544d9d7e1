// Draws the matrix and the map, and filters them and the findings. Text only ever goes in as text.

/** @typedef {"new" | "known" | "note" | "clean" | "unchecked"} Level */
/** @typedef {{kind: string, level: Level, summary: string}} Finding */
/**
 * Name, a bit for each kind checked, findings, the sources that accept it, map patterns, remark.
 * @typedef {[string, number, number[], string, string, string]} Row
 */
/** @typedef {{title: string, has: (row: Row) => boolean}} Selected */

const pageSize = 200;
/** @type {Level[]} The gravest first. */
const levels = ["new", "known", "note", "clean", "unchecked"];
const marks = { new: "\u2717", known: "!", note: "i", clean: "\u2713", unchecked: "\u2013" };

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page lacks #${id}`);
}

/** @type {{kinds: string[], findings: Finding[], rows: Row[], mapBits: number[]}} */
const data = JSON.parse(element("data", HTMLScriptElement).text);
const search = element("search", HTMLInputElement);
const levelChoice = element("level", HTMLSelectElement);
const kindChoice = element("kind", HTMLSelectElement);
const clear = element("clear", HTMLButtonElement);
const matrix = element("matrix", HTMLTableElement);
const scroller = element("scroller", HTMLDivElement);
const map = element("map", HTMLCanvasElement);
const panels = data.findings.map((_, index) => element(`finding-${index}`, HTMLDetailsElement));
const acrossBits = Math.ceil(data.mapBits.length / 2);
const across = 1 << acrossBits;
const down = 1 << (data.mapBits.length - acrossBits);

/** @type {Row[]} */
let shown = [];
/** @type {Selected | null} */
let selected = null;

/**
 * A row's gravest finding of a kind, since findings come in that order.
 * @param {Row} row
 * @param {string} kind Empty for any.
 * @returns {number | undefined}
 */
function firstFinding(row, kind) {
  return row[2].find((index) => kind === "" || data.findings[index].kind === kind);
}

/**
 * @param {Row} row
 * @param {string} kind Empty for any.
 * @returns {boolean}
 */
function isChecked(row, kind) {
  return (kind === "" ? row[1] : (row[1] >> data.kinds.indexOf(kind)) & 1) !== 0;
}

/**
 * @param {Row} row
 * @param {string} kind Empty for any.
 * @returns {Level}
 */
function levelOf(row, kind) {
  const index = firstFinding(row, kind);
  if (index !== undefined) return data.findings[index].level;
  return isChecked(row, kind) ? "clean" : "unchecked";
}

/**
 * @param {Level} level
 * @returns {boolean}
 */
function isWanted(level) {
  const wanted = levelChoice.value;
  return wanted === "" || wanted === level || (wanted === "fault" && levels.indexOf(level) < 2);
}

/**
 * @param {Row} row
 * @returns {number[]} The map's cells that its forms cover.
 */
function cellsOf(row) {
  return row[4]
    .split(" ")
    .filter((pattern) => pattern !== "")
    .flatMap((pattern) =>
      [...pattern].reduce(
        (cells, bit) =>
          cells.flatMap((cell) => (bit === "." ? [cell * 2, cell * 2 + 1] : [cell * 2 + +bit])),
        [0],
      ),
    );
}

/** @returns {void} */
function showMoreRows() {
  const first = matrix.rows.length - 1;
  for (const row of shown.slice(first, first + pageSize)) {
    const line = matrix.insertRow();
    line.insertCell().textContent = row[0];
    for (const kind of data.kinds) {
      const level = levelOf(row, kind);
      const index = firstFinding(row, kind);
      const mark = line.insertCell().appendChild(document.createElement("a"));
      mark.className = `cell ${level}`;
      mark.textContent = marks[level];
      if (index === undefined) continue;
      mark.href = `#finding-${index}`;
      mark.title = data.findings[index].summary;
      mark.onclick = () => Object.assign(panels[index], { open: true, hidden: false });
    }
    line.insertCell().textContent = [...row[3].split("|"), row[5]].filter(Boolean).join(", ");
  }
}

/** @returns {void} */
function drawMap() {
  const context = map.getContext("2d");
  if (context === null) return;
  /** @type {Map<number, number>} */
  const gravest = new Map();
  /** @type {Set<string>} */
  const drawn = new Set();
  for (const row of shown) {
    const rank = levels.indexOf(levelOf(row, kindChoice.value));
    if (drawn.has(`${rank} ${row[4]}`)) continue;
    drawn.add(`${rank} ${row[4]}`);
    for (const cell of cellsOf(row)) gravest.set(cell, Math.min(rank, gravest.get(cell) ?? rank));
  }
  const style = getComputedStyle(map);
  const colours = levels.map((level) => style.getPropertyValue(`--${level}`));
  const [width, height] = [map.width / across, map.height / down];
  context.clearRect(0, 0, map.width, map.height);
  for (const [cell, rank] of gravest) {
    context.fillStyle = colours[rank];
    context.fillRect((cell % across) * width, (cell >> acrossBits) * height, width - 1, height - 1);
  }
}

/** @returns {void} */
function filter() {
  const words = search.value.trim().toLowerCase();
  const kind = kindChoice.value;
  const matching = panels.map((panel, index) =>
    `${data.findings[index].summary} ${panel.querySelector("summary")?.textContent}`
      .toLowerCase()
      .includes(words),
  );
  shown = data.rows.filter(
    (row) =>
      (row[0].toLowerCase().includes(words) || row[2].some((index) => matching[index])) &&
      (levelChoice.value === "unchecked" ? !isChecked(row, kind) : isWanted(levelOf(row, kind))) &&
      (selected === null || selected.has(row)),
  );
  const reached = new Set(
    shown.filter((row) => row[0].toLowerCase().includes(words)).flatMap((row) => row[2]),
  );
  data.findings.forEach((finding, index) => {
    panels[index].hidden = !(
      (reached.has(index) || (matching[index] && selected === null)) &&
      isWanted(finding.level) &&
      (kind === "" || kind === finding.kind)
    );
  });
  matrix.replaceChildren();
  const head = matrix.insertRow();
  for (const title of ["Opcode", ...data.kinds, "Accepted by"])
    head.appendChild(document.createElement("th")).textContent = title;
  showMoreRows();
  drawMap();
  element("count", HTMLSpanElement).textContent = `${shown.length} of ${data.rows.length} rows`;
  clear.hidden = selected === null;
  clear.textContent = `${selected?.title} \u00d7`;
}

/**
 * @param {Selected | null} choice
 * @returns {void}
 */
function select(choice) {
  selected = choice;
  filter();
}

for (const kind of data.kinds) kindChoice.add(new Option(kind, kind));
for (const control of [search, levelChoice, kindChoice]) control.addEventListener("input", filter);
clear.onclick = () => select(null);
scroller.onscroll = () => {
  if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) showMoreRows();
};

element("space", HTMLElement).hidden = data.mapBits.length === 0;
element("caption", HTMLElement).textContent =
  `The encoding space: bits ${data.mapBits.slice(0, -acrossBits).join(", ")} down, and ` +
  `${data.mapBits.slice(-acrossBits).join(", ")} across. Click a cell for its rows.`;
map.onclick = (/** @type {MouseEvent} */ event) => {
  const x = Math.floor((event.offsetX * across) / map.clientWidth);
  const y = Math.floor((event.offsetY * down) / map.clientHeight);
  const bits = (y * across + x).toString(2).padStart(data.mapBits.length, "0");
  const covering = new RegExp([...bits].map((bit) => `[${bit}.]`).join(""));
  select({ title: `Cell ${bits}`, has: (row) => covering.test(row[4]) });
};

panels.forEach((panel, index) => {
  panel.querySelector("button.rows")?.addEventListener("click", () => {
    select({ title: data.findings[index].summary, has: (row) => row[2].includes(index) });
    element("instructions", HTMLElement).scrollIntoView();
  });
});

// A page opened from a file may be refused the clipboard, so the command is selected too.
for (const button of document.querySelectorAll("button.copy"))
  button.addEventListener("click", () => {
    const command = button.nextElementSibling;
    if (command === null) return;
    getSelection()?.selectAllChildren(command);
    navigator.clipboard?.writeText(command.textContent ?? "").catch(() => undefined);
  });

filter();
