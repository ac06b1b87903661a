"use strict";

/** The rows of the table, from the report's files. A column is loaded when it is first needed. */
const TableSource = (() => {
  const loaded = new Map();

  async function read(column, number) {
    const { kind, held } = column;
    if (!kind) return { ...column, cells: Data.urls.path.map(() => null) };
    if (held) return { ...column, cells: Data.urls[held] };
    const batches = await Data.load(`column-${number}`);
    const whole = (name) => (batches[0][name] ? batches.flatMap((batch) => batch[name]) : null);
    return { ...column, cells: whole("cells"), amounts: whole("amounts") };
  }

  async function load(offered, keys) {
    const wanted = offered.filter(({ key }) => keys.includes(key));
    for (const column of wanted) {
      if (!loaded.has(column.key)) loaded.set(column.key, read(column, offered.indexOf(column)));
    }
    const columns = await Promise.all(wanted.map(({ key }) => loaded.get(key)));
    return new Map(columns.map((column) => [column.key, column]));
  }

  const cellOf = (column, row) => (column.key === "url" ? Data.url(row) : column.cells[row]);

  /**
   * The rows that the parameters choose: their `total`, the `columns` on offer, `rows(start, count)`
   * and `download(format, keys)`. While more may come, `progress` is the share that is done.
   */
  async function select(params) {
    const [{ offered }] = await Promise.all([Data.load("urls"), Data.loadUrls()]);
    const keys = Columns.shown(offered, params).map(({ key }) => key);
    const shown = await load(offered, keys);
    const found = Query.rows(params, shown);
    const described = (row) => ({
      ...Object.fromEntries(keys.map((key) => [key, cellOf(shown.get(key), row)])),
      remark: Data.urls.title[row] || Data.urls.evidence[row],
    });

    async function download(_format, wanted) {
      const columns = await load(offered, wanted);
      const cell = (key, row) =>
        key === "verdict"
          ? Data.summary.labels[Data.urls.verdict[row]]
          : cellOf(columns.get(key), row);
      Csv.download(
        "urls",
        wanted.map((key) => columns.get(key).name),
        found.map((row) => wanted.map((key) => cell(key, row))),
      );
    }

    return {
      columns: offered,
      total: found.length,
      progress: null,
      rows: async (start, count) => found.slice(start, start + count).map(described),
      download,
    };
  }

  return { formats: { csv: "CSV" }, hasText: false, typingPause: 0, select };
})();
