"use strict";

/** The table's columns: which of them an address names, and how their cells look. */
const Columns = (() => {
  const { h } = Dom;
  const TESTS = {
    has: "contains",
    lacks: "does not contain",
    is: "is",
    not: "is not",
    min: "is at least",
    max: "is at most",
    empty: "is empty",
  };
  const FIRST = ["verdict", "status", "depth", "unique_inlinks", "link_score"];
  const IMPORTED = ["clicks", "impressions", "position", "index_status"];
  // What the report's download has always held.
  const DOWNLOADED = [
    ...["url", "content_type", "status", "verdict", "evidence", "title", "depth"],
    ...["unique_inlinks", "link_score", "words", "size", "seconds", "findings"],
  ];
  const FORMER_KEYS = new Map([
    ["path", "url"],
    ["score", "link_score"],
    ["time", "seconds"],
  ]);

  /** Little comes before the match, or a narrow cell would cut it off. */
  const excerpt = ([before, match, after]) => [
    before.replace(/^.{4,}?(\s.{0,16})$/su, "…$1"),
    h("mark", {}, match),
    after,
  ];
  const LOOKS = {
    url: {
      heading: "URL",
      cell: (row) => [
        h("div.subject", {}, Format.address(pathOf(row.url))),
        h("div.remark", {}, row.excerpts?.length ? excerpt(row.excerpts[0]) : row.remark),
      ],
    },
    verdict: {
      width: 160,
      cell: ({ verdict }) => Parts.tag(Parts.verdictTone(verdict), Data.summary.labels[verdict]),
    },
    health: {
      cell: ({ health }) => Parts.tag(Parts.HEALTH[health].tone, Parts.HEALTH[health].name),
    },
    status: { format: Format.status },
    size: { heading: "Size", format: Format.size },
    seconds: { format: (seconds) => Format.time(Math.round(seconds * 1000)) },
    position: { format: (position) => position.toFixed(1) },
    canonical: { format: (url) => Format.address(url) },
    redirect_url: { format: (url) => Format.address(url) },
  };

  function pathOf(url) {
    const { origin } = Data.summary;
    return url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
  }

  /** The parameters such as `h1.lacks=tea`. */
  const filters = (params) =>
    Object.entries(params).flatMap(([name, value]) => {
      const [, key, test] = /^(.+)\.(\w+)$/s.exec(name) ?? [];
      return value && Object.hasOwn(TESTS, test) ? { name, key, test, value } : [];
    });

  const sortKey = ({ sort = "" }) => sort.replace(/^-/, "");
  const renamed = (sort = "") => sort.replace(/[^-].*/s, (key) => FORMER_KEYS.get(key) ?? key);

  /** The keys that the reader chose, or the usual ones. Imported figures displace some of those. */
  function chosen(offered, params) {
    if (params.columns) return params.columns.split(",");
    const imported = IMPORTED.filter((key) => offered.some((c) => c.key === key && c.kind));
    return [...FIRST, ...(imported.length ? imported : ["words", "size", "seconds"])];
  }

  /** What is sorted or filtered by is always shown. */
  function shown(offered, params) {
    const keys = ["url", ...chosen(offered, params), ...filters(params).map(({ key }) => key)];
    return [...new Set([...keys, sortKey(params)])].flatMap(
      (key) => offered.find((column) => column.key === key) ?? [],
    );
  }

  function downloaded(offered, params) {
    const keys = shown(offered, params).map(({ key }) => key);
    return params.columns ? keys : [...new Set([...DOWNLOADED, ...keys])];
  }

  /** A column as the grid takes it. */
  function drawn({ key, name, kind, wide }) {
    const isNumber = kind === "number";
    const look = LOOKS[key] ?? {};
    const format = look.format ?? (isNumber ? Format.number : String);
    const heading = look.heading ?? name;
    // A heading may take two lines.
    const letters = Math.max(heading.length / 2 + 2, ...heading.split(" ").map((w) => w.length));
    const width = isNumber ? Math.max(80, 7 * letters + 30) : wide && kind ? 320 : 170;
    const text = (row) => ((row[key] ?? null) === null ? "" : format(row[key]));
    const cell = (row) => (isNumber ? text(row) : h("span", { title: text(row) }, text(row)));
    return { key, name: heading, isNumber, width: look.width ?? width, cell: look.cell ?? cell };
  }

  return { TESTS, filters, sortKey, renamed, chosen, shown, downloaded, drawn };
})();
