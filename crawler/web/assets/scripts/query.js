"use strict";

/** Turns the table's parameters into the report's rows. ui/table/filters.py does it for the app. */
const Query = (() => {
  const isEmpty = (cell) => cell === null || cell === undefined || cell === "";

  /** Neither case nor accents matter to a search or an order. */
  const fold = (text) =>
    /^[ -~]*$/.test(text)
      ? text.toLowerCase()
      : text
          .toLowerCase()
          .normalize("NFD")
          .replace(/[\u0300-\u036f]/g, "")
          .replaceAll("ς", "σ");

  function foldAddress(text) {
    const decoded = (escapes) =>
      new TextDecoder().decode(Uint8Array.from(escapes.match(/\w\w/g), (hex) => parseInt(hex, 16)));
    return fold(text.includes("%") ? text.replace(/(%[0-9a-f]{2})+/gi, decoded) : text);
  }

  const folded = new WeakMap();

  /** A column's cells as they are compared. */
  function keysOf(cells) {
    const asKey = cells === Data.urls.path ? foldAddress : fold;
    const key = (cell) => (isEmpty(cell) ? null : typeof cell === "string" ? asKey(cell) : cell);
    if (!folded.has(cells)) folded.set(cells, cells.map(key));
    return folded.get(cells);
  }

  /** "none", a number, "100-249" or "2000-". */
  function inRange(column, range) {
    if (range === "none") return (row) => column[row] === null;
    const [low, high = low] = range.split("-");
    const [least, most] = [Number(low), high === "" ? Infinity : Number(high)];
    return (row) => column[row] !== null && column[row] >= least && column[row] <= most;
  }

  const rangeOf = (band) =>
    band.below === band.from + 1
      ? `${band.from}`
      : `${band.from}-${band.below ? band.below - 1 : ""}`;

  function withVerdict(wanted) {
    const { verdict } = Data.urls;
    if (wanted === "all") return () => true;
    if (wanted === "left-out")
      return (row) => !["listed", "external", "queued"].includes(verdict[row]);
    return wanted ? (row) => verdict[row] === wanted : (row) => verdict[row] !== "external";
  }

  /** Every word must be in the address or the title. */
  function withWords(text) {
    const [paths, titles] = [keysOf(Data.urls.path), keysOf(Data.urls.title)];
    const words = text.split(/\s+/).map(foldAddress);
    return (row) => words.every((word) => paths[row].includes(word) || titles[row]?.includes(word));
  }

  function inFolder(folder, { own, except = "" }) {
    const others = new Set(except.split(/\s+/));
    return (row) => {
      const path = Data.urls.path[row];
      if (!path.startsWith(folder)) return false;
      const subfolder = (own || except) && /^[^/?]*\//.exec(path.slice(folder.length))?.[0];
      return !subfolder || (!own && !others.has(subfolder));
    };
  }

  const FILTERS = {
    status: (range) => inRange(Data.urls.status, range),
    depth: (range) => inRange(Data.urls.depth, range),
    time: (range) => inRange(Data.urls.time, range),
    change: (kind) => (row) => Data.urls.change[row] === kind,
    health: (kind) => (row) => Data.urls.health[row] === kind,
    folder: inFolder,
    check(id) {
      const number = Data.summary.checks.findIndex((check) => check.id === id);
      return (row) => Data.urls.checks[row].includes(number);
    },
    q: withWords,
  };

  function numberIn(text) {
    if (Number.isNaN(Number(text)))
      throw new Error(`“${text}” is not a number. Remove that filter.`);
    return Number(text);
  }

  function columnTest({ key, kind, cells, amounts }, test, given) {
    const keys = keysOf(cells);
    if (test === "empty") return (row) => (keys[row] === null) === (given !== "no");
    if (test === "min" || test === "max") {
      if (!amounts && kind !== "number") return () => false;
      const [numbers, limit] = [amounts ?? keys, numberIn(given)];
      const isWithin = (number) => (test === "min" ? number >= limit : number <= limit);
      return (row) => numbers[row] !== null && isWithin(numbers[row]);
    }
    const text = key === "url" ? foldAddress(given) : fold(given);
    if (test === "has" || test === "lacks")
      return (row) => String(keys[row] ?? "").includes(text) === (test === "has");
    const wanted = kind === "number" ? numberIn(given) : text;
    return (row) => (keys[row] === wanted) === (test === "is");
  }

  /** Empty cells come last either way. */
  function sorted(rows, keys, sign) {
    const filled = rows.filter((row) => keys[row] !== null);
    filled.sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0));
    return filled.concat(rows.filter((row) => keys[row] === null));
  }

  /** With no order, a pasted address comes first. */
  function ordered(rows, { sort = "", q = "" }, columns) {
    const column = columns.get(sort.replace(/^-/, ""));
    if (column) {
      const sign = sort.startsWith("-") ? -1 : 1;
      const byCells = sorted(rows, keysOf(column.cells), sign);
      return column.amounts ? sorted(byCells, column.amounts, sign) : byCells;
    }
    if (!q.startsWith("/")) return rows;
    const [paths, pasted] = [keysOf(Data.urls.path), foldAddress(q)];
    return rows.sort((a, b) => (paths[b] === pasted) - (paths[a] === pasted));
  }

  /** `columns` has, by key, each that the parameters name, with its `cells`. */
  function rows(params, columns = new Map()) {
    const named = Object.keys(FILTERS)
      .filter((name) => params[name])
      .map((name) => FILTERS[name](params[name], params));
    const others = Columns.filters(params)
      .filter(({ key }) => columns.has(key))
      .map(({ key, test, value }) => columnTest(columns.get(key), test, value));
    const all = Array.from(Data.urls.path.keys());
    const tests = [withVerdict(params.verdict), ...named, ...others];
    const found = tests.reduce((kept, test) => kept.filter(test), all);
    return ordered(found, params, columns);
  }

  return { rows, rangeOf };
})();
