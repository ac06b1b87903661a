"use strict";

/** The table of all URLs, with its search, filters, sorting and download. */
const Urls = (() => {
  const { h } = Dom;
  const { number, counted } = Format;

  const figure = (key, name, format = number) => ({
    key,
    name,
    isNumber: true,
    cell: (row) => format(Data.urls[key][row]),
  });
  const COLUMNS = [
    {
      key: "path",
      name: "URL",
      cell: (row) => [
        h("div.subject", {}, Format.address(Data.urls.path[row])),
        h("div.remark", {}, Data.urls.title[row] || Data.urls.evidence[row]),
      ],
    },
    { key: "verdict", name: "Verdict", cell: Parts.verdictTag },
    figure("status", "Status", Format.status),
    figure("depth", "Depth"),
    figure("inlinks", "Inlinks"),
    figure("score", "Score"),
    figure("words", "Words"),
    figure("size", "Size", Format.size),
    figure("time", "Time", Format.time),
  ];
  const imported = ({ key, name, format }) =>
    format ? figure(key, name, format) : { key, name, cell: (row) => Data.urls[key][row] };
  const columns = () => [...COLUMNS, ...Account.columns().map(imported)];
  // The filters that only a chart or the structure sets.
  const CHIPS = {
    time: (range) => `Response time: ${range.replace(/-$/, "+").replace("-", "–")} ms`,
    change: (kind) => `In this run: ${kind}`,
    health: (kind) => `Health: ${Parts.HEALTH[kind]?.name ?? kind}`,
    folder: (path) => `Folder: ${Format.address(path)}`,
  };

  /** For each menu: its name, and its values with their labels. */
  function menus() {
    const { verdicts, labels, statuses, depths, checks } = Data.summary;
    const status = ([code]) => [
      code ?? "none",
      code === null ? "Not requested" : code || "No response",
    ];
    const depth = (band) => [Query.rangeOf(band), `Depth ${band.from}${band.below ? "" : "+"}`];
    const orders = ({ key, name }) => [
      [key, `${name}, ascending`],
      [`-${key}`, `${name}, descending`],
    ];
    return {
      verdict: [
        "Verdict",
        ["", "Internal"],
        ["all", "Internal and external"],
        ["left-out", "Left out, internal"],
        ...Object.keys(verdicts).map((verdict) => [verdict, labels[verdict]]),
      ],
      status: ["Status", ["", "Status: all"], ...statuses.map(status)],
      depth: [
        "Depth",
        ["", "Depth: all"],
        ...depths.filter((band) => band.count).map(depth),
        ["none", "No path"],
      ],
      check: [
        "Finding",
        ["", "Findings: all"],
        ...checks.filter((check) => check.pages).map(({ id, title }) => [id, title]),
      ],
      sort: [
        "Order",
        ["", "In crawl order"],
        ...[...columns(), { key: "title", name: "Title" }].flatMap(orders),
      ],
    };
  }

  function draw(given) {
    let params = given;
    let rows = [];
    const change = (changes) => {
      params = { ...params, ...changes };
      Route.note(params);
      refresh();
    };

    const search = h("input", {
      type: "search",
      name: "q",
      placeholder: "Search URLs and titles",
      "aria-label": "Search URLs and titles",
      autocomplete: "off",
      oninput: () => change({ q: search.value }),
    });
    const selects = Object.entries(menus()).map(([name, [label, ...options]]) =>
      h(
        "select",
        { name, "aria-label": label, onchange: (event) => change({ [name]: event.target.value }) },
        options.map(([value, text]) => h("option", { value }, text)),
      ),
    );
    const grid = Grid.create({
      label: "URLs",
      columns: columns(),
      onOpen: (row) => location.assign(Route.toRow(row)),
      onSort({ key, isNumber }) {
        const [first, second] = isNumber ? [`-${key}`, key] : [key, `-${key}`];
        change({ sort: params.sort === first ? second : first });
      },
    });
    const count = h("p", { role: "status" });
    const chips = h("div.chips");
    const nothing = h("p.empty", {}, "No URL matches. Try fewer words or filters.");

    function refresh() {
      rows = Query.rows(params);
      grid.show(rows, params.sort);
      count.textContent = counted(rows.length, "URL");
      nothing.hidden = rows.length > 0;
      for (const control of [search, ...selects]) {
        if (control.value !== (params[control.name] ?? ""))
          control.value = params[control.name] ?? "";
        control.classList.toggle("is-set", control.value !== "");
      }
      const active = Object.keys(params).filter((name) => params[name] && name !== "sort");
      const button = (selector, text, names) => {
        const onclick = () => {
          change(Object.fromEntries(names.map((name) => [name, ""])));
          grid.element.focus();
        };
        return h(selector, { type: "button", onclick }, text);
      };
      Dom.fill(
        chips,
        Object.keys(CHIPS)
          .filter((name) => params[name])
          .map((name) => button("button.chip", CHIPS[name](params[name]), [name])),
        active.length > 0 && button("button.plain", "Clear filters", active),
      );
    }

    refresh();
    const download = h(
      "button",
      { type: "button", onclick: () => Csv.download(rows) },
      "Download CSV",
    );
    return [
      Parts.limitNotice(),
      h("div.toolbar", { role: "search" }, search, selects),
      h("section.card.sheet", {}, h("header", {}, count, chips, download), grid.element, nothing),
    ];
  }

  return { draw };
})();

Views.add("urls", {
  label: "URLs",
  place: 40,
  draw: (params) => Data.loadUrls().then(() => Urls.draw(params)),
});
