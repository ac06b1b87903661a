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

  function cell(value) {
    if (typeof value !== "string") return value ?? "";
    const inert = /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
    return `"${inert.replaceAll('"', '""')}"`;
  }

  function download(rows) {
    const line = (values) => `${values.map(cell).join(",")}\r\n`;
    const readers = Object.values(COLUMNS);
    const body = rows.map((row) => line(readers.map((read) => read(row)))).join("");
    const file = new Blob([BYTE_ORDER_MARK, line(Object.keys(COLUMNS)), body], {
      type: "text/csv",
    });
    const href = URL.createObjectURL(file);
    Dom.h("a", { href, download: `${new URL(Data.summary.site).hostname}-urls.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  return { download };
})();
