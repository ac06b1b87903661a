"use strict";

/** The table's rows as a file that a spreadsheet opens safely. */
const Csv = (() => {
  const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel garbles accents
  const column = (name) => (row) => Data.urls[name][row];
  const COLUMNS = {
    Address: Data.url,
    "Content Type": column("type"),
    "Status Code": column("status"),
    Verdict: (row) => Data.summary.labels[Data.urls.verdict[row]],
    Evidence: column("evidence"),
    "Title 1": column("title"),
    "Crawl Depth": column("depth"),
    "Unique Inlinks": column("inlinks"),
    "Link Score": column("score"),
    "Word Count": column("words"),
    "Size (bytes)": column("size"),
    "Response Time": (row) => Data.urls.time[row] && Data.urls.time[row] / 1000,
    Findings: (row) =>
      Data.urls.checks[row].map((number) => Data.summary.checks[number].id).join(" "),
  };

  function cell(value, position) {
    if (typeof value !== "string") return value ?? "";
    // Where the list separator is a semicolon, only the first cell's quotes count. After it, a
    // semicolon or line break starts a new cell, which must open no formula and no quote.
    const text = position ? value.replace(/[;\t\r\n](?="*([=+\-@]|$))/g, "$&'") : value;
    const inert = /^(\s*[=+\-@]|[\t\r])/.test(text) ? `'${text}` : text;
    return `"${inert.replaceAll('"', '""')}"`;
  }

  function download(rows) {
    const line = (values) => `${values.map(cell).join(",")}\r\n`;
    const imported = Account.columns().map(({ key, name }) => [name, column(key)]);
    const columns = { ...COLUMNS, ...Object.fromEntries(imported) };
    const readers = Object.values(columns);
    const body = rows.map((row) => line(readers.map((read) => read(row)))).join("");
    const file = new Blob([BYTE_ORDER_MARK, line(Object.keys(columns)), body], {
      type: "text/csv",
    });
    const href = URL.createObjectURL(file);
    Dom.h("a", { href, download: `${new URL(Data.summary.site).hostname}-urls.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  return { download };
})();
