"use strict";

/** Turns the table's parameters into its rows. */
const Query = (() => {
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

  let searchable;

  /** Every word must be in the address or the title. A pasted URL finds its row. */
  function withWords(text) {
    const { path, title } = Data.urls;
    const fold = (words) => words.toLowerCase().normalize();
    const origin = fold(Data.summary.origin);
    searchable ??= path.map((each, row) => fold(`${Format.address(each)} ${title[row]}`));
    const words = text
      .split(/\s+/)
      .map((word) => fold(Format.address(word)))
      .map((word) => (word.startsWith(origin) ? word.slice(origin.length) : word));
    return (row) => words.every((word) => searchable[row].includes(word));
  }

  const FILTERS = {
    status: (range) => inRange(Data.urls.status, range),
    depth: (range) => inRange(Data.urls.depth, range),
    time: (range) => inRange(Data.urls.time, range),
    change: (kind) => (row) => Data.urls.change[row] === kind,
    health: (kind) => (row) => Data.urls.health[row] === kind,
    folder: (start) => (row) => Data.urls.path[row].startsWith(start),
    check(id) {
      const number = Data.summary.checks.findIndex((check) => check.id === id);
      return (row) => Data.urls.checks[row].includes(number);
    },
    q: withWords,
  };

  /** `order` is a column, after a minus for descending. Empty cells come last either way. */
  function sort(rows, order) {
    const name = order.replace(/^-/, "");
    if (!Object.hasOwn(Data.urls, name)) return rows;
    const [column, sign] = [Data.urls[name], name === order ? 1 : -1];
    const keys = name === "title" ? column.map((title) => title.toLowerCase() || null) : column;
    const filled = rows.filter((row) => keys[row] !== null);
    filled.sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0));
    return filled.concat(rows.filter((row) => keys[row] === null));
  }

  function rows(params) {
    const tests = Object.keys(FILTERS)
      .filter((name) => params[name])
      .map((name) => FILTERS[name](params[name]));
    const all = Array.from({ length: Data.summary.rows }, (_, row) => row);
    const found = [withVerdict(params.verdict), ...tests].reduce(
      (kept, test) => kept.filter(test),
      all,
    );
    return params.sort ? sort(found, params.sort) : found;
  }

  return { rows, rangeOf };
})();
