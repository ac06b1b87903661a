"use strict";

/** The rows of the table, from the server. The report's file of this name describes `select`. */
const TableSource = (() => {
  const FIRST_ROWS = 100;

  function described({ columns, rows }) {
    return rows.map((cells) => {
      const row = Object.fromEntries(columns.map(({ key }, place) => [key, cells[place]]));
      return { ...row, remark: row.title || row.evidence, excerpts: cells.at(-1) };
    });
  }

  /** After an `earlier` answer, the rows stay those of that moment of the crawl. */
  async function select(params, earlier) {
    const first = await Api.get("urls", { ...params, count: FIRST_ROWS, version: earlier.version });
    const same = { ...params, version: first.version };

    async function rows(start, count) {
      if (start + count <= FIRST_ROWS) return described(first).slice(start, start + count);
      const answer = await Api.get("urls", { ...same, start, count });
      if (answer.version === first.version) return described(answer);
      throw new Error("The crawl has moved on. Reload the page to see its rows.");
    }

    async function download(format, keys) {
      const href = Api.address(`urls.${format}`, { ...same, columns: keys.join(",") });
      Dom.h("a", { href, download: "" }).click();
    }

    return { ...first, rows, download };
  }

  return { formats: { csv: "CSV", xlsx: "Excel" }, hasText: true, typingPause: 150, select };
})();
