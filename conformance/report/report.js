// Draws the matrix and the map, and filters them and the findings. The address holds the filters, or
// a finding's id. Text only ever goes in as text.

/** @typedef {"new" | "known" | "note" | "clean" | "unchecked"} Level */
/**
 * @typedef {{id: string, kinds: number, level: Level, summary: string, suspects: string[],
 *   inputs: string}} Finding
 */
/**
 * Name, a bit for each kind checked, findings, the sources that accept it, map patterns, remark,
 * mnemonic.
 * @typedef {[string, number, number[], string, string, string, string]} Row
 */

const pageSize = 200;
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
const form = element("filters", HTMLFormElement);
const controls = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...form.elements]);
const [search, , kindChoice, suspectChoice] = controls;
const matrix = element("matrix", HTMLTableElement);
const scroller = element("scroller", HTMLDivElement);
const map = element("map", HTMLCanvasElement);
const boxes = data.findings.map((finding) => element(finding.id, HTMLDetailsElement));
const findingTexts = boxes.map((box, index) =>
  `${box.textContent} ${data.findings[index].inputs}`.toLowerCase(),
);
const reasons = [...element("checks", HTMLTableElement).rows].slice(1);
const allKinds = (1 << data.kinds.length) - 1;
const describingKinds = ["descriptor", "effects", "feature"].reduce(
  (bits, kind) => bits | bitsOf(kind),
  0,
);
const acrossBits = Math.ceil(data.mapBits.length / 2);
const across = 1 << acrossBits;
const down = 1 << (data.mapBits.length - acrossBits);

/** @type {Row[]} */
let shown = [];
let isTyping = false;

/**
 * @param {string} kind Empty for all.
 * @returns {number}
 */
function bitsOf(kind) {
  return kind === "" ? allKinds : 1 << data.kinds.indexOf(kind);
}

/**
 * A row's gravest finding of some kinds, since findings come in that order.
 * @param {Row} row
 * @param {number} kinds
 * @returns {Finding | undefined}
 */
function firstFinding(row, kinds) {
  return row[2].map((index) => data.findings[index]).find((finding) => finding.kinds & kinds);
}

/**
 * @param {string} patterns
 * @returns {number[]} The map's cells that a row's forms cover.
 */
function cellsOf(patterns) {
  return patterns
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
    line.insertCell().textContent = row[6];
    data.kinds.forEach((kind, index) => {
      const finding = firstFinding(row, bitsOf(kind));
      const level = finding?.level ?? (row[1] & bitsOf(kind) ? "clean" : "unchecked");
      const mark = line.insertCell().appendChild(document.createElement("a"));
      mark.className = `cell ${level}`;
      mark.textContent = marks[level];
      if (level === "unchecked") mark.title = reasons[index].cells[3].textContent ?? "";
      if (finding === undefined) return;
      mark.href = `#${finding.id}`;
      mark.title = finding.summary;
    });
    line.insertCell().textContent = [...row[3].split("|"), row[5]].filter(Boolean).join(", ");
  }
}

/**
 * A fault of descriptions often reaches most rows, and says nothing of where bytes go wrong.
 * @param {number} kinds
 * @returns {void}
 */
function drawMap(kinds) {
  const context = map.getContext("2d");
  if (context === null) return;
  /** @type {Map<string, [number, number]>} By patterns: the rows, and those with a fault. */
  const byPatterns = new Map();
  for (const row of shown) {
    const level = firstFinding(row, kinds === allKinds ? kinds & ~describingKinds : kinds)?.level;
    const [rows, faulty] = byPatterns.get(row[4]) ?? [0, 0];
    byPatterns.set(row[4], [rows + 1, faulty + (level === "new" || level === "known" ? 1 : 0)]);
  }
  const rows = new Array(across * down).fill(0);
  const faulty = new Array(across * down).fill(0);
  for (const [patterns, counts] of byPatterns) {
    for (const cell of cellsOf(patterns)) {
      rows[cell] += counts[0];
      faulty[cell] += counts[1];
    }
  }
  const style = getComputedStyle(map);
  const [width, height] = [map.width / across, map.height / down];
  context.clearRect(0, 0, map.width, map.height);
  rows.forEach((count, cell) => {
    if (count === 0) return;
    context.fillStyle = style.getPropertyValue(faulty[cell] > 0 ? "--new" : "--clean");
    context.globalAlpha = faulty[cell] > 0 ? 0.3 + (0.7 * faulty[cell]) / count : 0.3;
    context.fillRect((cell % across) * width, (cell >> acrossBits) * height, width - 1, height - 1);
  });
}

/**
 * Bytes are found however they are spaced, and a mnemonic with any ending if nothing has it whole.
 * @param {string} words
 * @returns {{rows: Set<Row>, findings: boolean[]}}
 */
function find(words) {
  const hex = words.replace(/0x|[\s,]/g, "");
  const findings = findingTexts.map(
    (text) => text.includes(words) || (/^[0-9a-f]{4,}$/.test(hex) && text.includes(hex)),
  );
  let rows = data.rows.filter((row) => `${row[0]} ${row[6]}`.toLowerCase().includes(words));
  for (let stem = words; rows.length === 0 && !findings.includes(true) && stem.length > 3; ) {
    stem = stem.slice(0, -1);
    if (words.length - stem.length > 5) break;
    rows = data.rows.filter((row) => row[6].toLowerCase().startsWith(stem));
  }
  return { rows: new Set(rows), findings };
}

/**
 * @param {URLSearchParams} filters
 * @returns {void}
 */
function filter(filters) {
  const get = (/** @type {string} */ name) => filters.get(name) ?? "";
  const [level, suspect, of, kinds] = [
    get("level"),
    get("suspect"),
    get("of"),
    bitsOf(get("kind")),
  ];
  const found = find(get("search").trim().toLowerCase());
  const covering = new RegExp(get("cell").replace(/[^01]/g, "").replace(/./g, "[$&.]"));
  const passing = data.findings.map(
    (finding) =>
      (finding.kinds & kinds) !== 0 &&
      [finding.level, finding.level === "note" ? "" : "fault", ""].includes(level) &&
      (suspect === "" || finding.suspects.includes(suspect)) &&
      (of === "" || of === finding.id),
  );
  const needsFinding = (level !== "" && level !== "unchecked") || suspect !== "" || of !== "";
  shown = data.rows.filter(
    (row) =>
      (found.rows.has(row) || row[2].some((index) => found.findings[index])) &&
      (!needsFinding || row[2].some((index) => passing[index])) &&
      (level !== "unchecked" || (row[1] & kinds) !== kinds) &&
      covering.test(row[4]),
  );
  const reached = new Set(shown.filter((row) => found.rows.has(row)).flatMap((row) => row[2]));
  boxes.forEach((box, index) => {
    const isFound = reached.has(index) || (found.findings[index] && get("cell") === "");
    box.hidden = !(passing[index] && isFound);
  });
  matrix.replaceChildren();
  const head = matrix.insertRow();
  for (const title of ["Opcode", "Mnemonic", ...data.kinds, "Accepted by"])
    head.appendChild(document.createElement("th")).textContent = title;
  showMoreRows();
  drawMap(kinds);
  element("count", HTMLSpanElement).textContent =
    `${shown.length} of ${data.rows.length} rows, ` +
    `${boxes.filter((box) => !box.hidden).length} of ${boxes.length} findings`;
  element("clear", HTMLAnchorElement).hidden = `${filters}` === "";
}

/** @returns {void} */
function followAddress() {
  const address = location.hash.slice(1);
  const filters = new URLSearchParams(address.includes("=") ? address : "");
  for (const control of controls) control.value = filters.get(control.name) ?? "";
  filter(filters);
  const box = boxes.find((each) => each.id === address);
  if (box !== undefined) box.open = true;
  (filters.has("of") ? element("instructions", HTMLElement) : box)?.scrollIntoView();
}

/**
 * Back undoes a whole word, and not each letter of it.
 * @param {string} name
 * @param {string} value
 * @returns {void}
 */
function setFilter(name, value) {
  const filters = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  filters.delete("of");
  filters.delete(name);
  if (value !== "") filters.set(name, value);
  const goesOn = isTyping && name === search.name;
  isTyping = name === search.name;
  history[goesOn ? "replaceState" : "pushState"](null, "", `#${filters}`);
  filter(filters);
}

for (const kind of data.kinds) kindChoice.append(new Option(kind, kind));
for (const suspect of new Set(data.findings.flatMap((finding) => finding.suspects).sort()))
  suspectChoice.append(new Option(suspect, suspect));
for (const control of controls)
  control.addEventListener("input", () => setFilter(control.name, control.value));
form.onsubmit = (/** @type {Event} */ event) => event.preventDefault();
addEventListener("hashchange", () => {
  isTyping = false;
  followAddress();
});
scroller.onscroll = () => {
  if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) showMoreRows();
};

element("space", HTMLElement).hidden = data.mapBits.length === 0;
element("caption", HTMLElement).textContent =
  `Where bytes go wrong: bits ${data.mapBits.slice(0, -acrossBits).join(", ")} down, and ` +
  `${data.mapBits.slice(-acrossBits).join(", ")} across. The redder a cell, the more of its rows ` +
  "have a fault in decoding, encoding or assembly. Click a cell for its rows.";
map.onclick = (/** @type {MouseEvent} */ event) => {
  const x = Math.floor((event.offsetX * across) / map.clientWidth);
  const y = Math.floor((event.offsetY * down) / map.clientHeight);
  setFilter("cell", (y * across + x).toString(2).padStart(data.mapBits.length, "0"));
};

// A page opened from a file may be refused the clipboard, so the command is selected too.
for (const button of document.querySelectorAll("button.copy"))
  button.addEventListener("click", async () => {
    const command = button.nextElementSibling;
    if (command === null) return;
    getSelection()?.selectAllChildren(command);
    button.textContent = "Selected";
    setTimeout(() => Object.assign(button, { textContent: "Copy" }), 2000);
    await navigator.clipboard?.writeText(command.textContent ?? "").then(
      () => Object.assign(button, { textContent: "Copied" }),
      () => undefined,
    );
  });

followAddress();
