"use strict";

/** Rows as a file that a spreadsheet opens safely. */
const Csv = (() => {
  const BYTE_ORDER_MARK = "\ufeff"; // without it, Excel garbles accents

  function cell(value, position) {
    if (typeof value !== "string") return value ?? "";
    // Where the list separator is a semicolon, only the first cell's quotes count. After it, a
    // semicolon or line break starts a new cell, which must open no formula and no quote.
    const text = position ? value.replace(/[;\t\r\n](?="*([=+\-@＝＋－＠]|$))/g, "$&'") : value;
    const inert = /^([\s\0]*[=+\-@＝＋－＠]|[\t\r])/.test(text) ? `'${text}` : text;
    return `"${inert.replaceAll('"', '""')}"`;
  }

  /** The file is named for the site and `name`. Each row is a list of cells. */
  function download(name, headings, rows) {
    const lines = [headings, ...rows].map((cells) => `${cells.map(cell).join(",")}\r\n`);
    const href = URL.createObjectURL(
      new Blob([BYTE_ORDER_MARK, lines.join("")], { type: "text/csv" }),
    );
    Dom.h("a", { href, download: `${new URL(Data.summary.site).hostname}-${name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  return { download };
})();
