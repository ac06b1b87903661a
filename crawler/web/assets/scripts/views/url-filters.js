"use strict";

/** The controls above the table. Each calls `change` with the parameters that it alters. */
const UrlFilters = (() => {
  const { h } = Dom;
  const SEARCHES = {
    q: ["URL or title", "Search URLs and titles"],
    text: ["Page text", "Find pages that say…"],
    lacks: ["Not in text", "Find pages that do not say…"],
  };
  // The filters that only a chart or the structure sets.
  const CHIPS = {
    time: (range) => `Response time: ${range.replace(/-$/, "+").replace("-", "–")} ms`,
    change: (kind) => `In this run: ${kind}`,
    health: (kind) => `Health: ${Parts.HEALTH[kind]?.name ?? kind}`,
    folder: (path) => `Folder: ${Format.address(path)}`,
    own: () => "Without subfolders",
    except: (names) => `Without ${Format.counted(names.split(" ").length, "subfolder")}`,
  };

  const options = (pairs) => pairs.map(([value, text]) => h("option", { value }, text));
  const button = (selector, text, onclick) => h(selector, { type: "button", onclick }, text);

  /** For each menu: its name, and its values with their labels. */
  function menus() {
    const { verdicts, labels, statuses, depths, checks } = Data.summary;
    const status = ([code]) => [
      code ?? "none",
      code === null ? "Not requested" : code || "No response",
    ];
    const depth = (band) => [Query.rangeOf(band), `Depth ${band.from}${band.below ? "" : "+"}`];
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
      sort: ["Order"],
    };
  }

  function orders(offered, params) {
    const title = offered.filter(({ key }) => key === "title");
    const columns = [...new Set([...Columns.shown(offered, params), ...title])].map(Columns.drawn);
    const both = ({ key, name }) => [
      [key, `${name}, ascending`],
      [`-${key}`, `${name}, descending`],
    ];
    return [["", "In crawl order"], ...columns.flatMap(both)];
  }

  function searchBox(params, change) {
    const names = TableSource.hasText ? Object.keys(SEARCHES) : ["q"];
    let pause;
    const send = () => {
      clearTimeout(pause);
      label();
      change(Object.fromEntries(names.map((n) => [n, n === where.value ? input.value : ""])));
    };
    // Each search of the text reads every page, so it waits for a longer pause.
    const oninput = () => {
      clearTimeout(pause);
      const wait = TableSource.typingPause * (where.value === "q" ? 1 : 4);
      if (wait) pause = setTimeout(() => input.isConnected && send(), wait);
      else send();
    };
    const onkeydown = ({ key }) => key === "Enter" && send();
    const input = h("input", {
      type: "search",
      name: "q",
      autocomplete: "off",
      oninput,
      onkeydown,
    });
    const where = h(
      "select",
      { "aria-label": "Where to search", hidden: names.length === 1 && "", onchange: send },
      options(names.map((name) => [name, SEARCHES[name][0]])),
    );

    function label() {
      input.placeholder = input.ariaLabel = SEARCHES[where.value][1];
      input.classList.toggle("is-set", input.value !== "");
    }

    function fill(given) {
      where.value = names.find((name) => given[name]) ?? where.value;
      input.value = given[where.value] ?? "";
      label();
    }

    fill(params);
    return { elements: [input, where], fill };
  }

  /** The search and the menus. `update` shows what is in force. */
  function toolbar(params, change) {
    const search = searchBox(params, change);
    const selects = Object.entries(menus()).map(([name, [label, ...pairs]]) =>
      h(
        "select",
        { name, "aria-label": label, onchange: (event) => change({ [name]: event.target.value }) },
        options(pairs),
      ),
    );

    function update(offered, given) {
      const wanted = orders(offered, given);
      const sort = selects.at(-1);
      if (String([...sort.options].map(({ value }) => value)) !== String(wanted.map(([v]) => v)))
        Dom.fill(sort, options(wanted));
      for (const select of selects) {
        const value = given[select.name] ?? "";
        if (select.value !== value) select.value = value;
        // A link may name a value that the menu lacks.
        if (select.value !== value) select.add(new Option(value, value, false, true));
        select.classList.toggle("is-set", value !== "");
      }
    }

    const element = h("div.toolbar", { role: "search" }, search.elements, selects);
    return { element, update, fillSearch: search.fill };
  }

  /** A button for each filter that no menu shows, which `remove`s it, and one for all. */
  function chips(offered, params, remove) {
    const ofColumn = ({ name, key, test, value }) => {
      const column = offered.find((each) => each.key === key);
      const how =
        test === "empty" ? `is ${value === "no" ? "not " : ""}empty` : Columns.TESTS[test];
      const what = test === "empty" ? "" : /^-?[\d.]+$/.test(value) ? value : `“${value}”`;
      return (
        column &&
        button("button.chip", `${column.name} ${how} ${what}`.trim(), () => remove([name]))
      );
    };
    const active = Object.keys(params).filter((n) => params[n] && !["sort", "columns"].includes(n));
    const named = (name) => (name === "folder" ? [name, "own", "except"] : [name]);
    return [
      Object.keys(CHIPS)
        .filter((name) => params[name])
        .map((name) => button("button.chip", CHIPS[name](params[name]), () => remove(named(name)))),
      Columns.filters(params).map(ofColumn),
      active.length > 0 && button("button.plain", "Clear filters", () => remove(active)),
    ];
  }

  function columnPicker(offered, current, change) {
    function toggle(key, isWanted) {
      const params = current();
      const others = Columns.chosen(offered, params).filter((each) => ![key, "url"].includes(each));
      if (isWanted) return change({ columns: [...others, key].join(",") });
      // A column that is sorted or filtered by would stay.
      const uses = Columns.filters(params).flatMap((each) => (each.key === key ? each.name : []));
      if (Columns.sortKey(params) === key) uses.push("sort");
      change({
        columns: others.join(",") || "url",
        ...Object.fromEntries(uses.map((n) => [n, ""])),
      });
    }

    const shown = Columns.shown(offered, current());
    const choice = (column) =>
      h(
        column.kind ? "label" : "label.is-empty",
        { title: column.kind ? null : "Empty in this crawl" },
        h("input", {
          type: "checkbox",
          checked: shown.includes(column) && "",
          onchange: ({ target }) => toggle(column.key, target.checked),
        }),
        column.name,
      );
    const list = h("div.choices", {}, offered.filter(({ key }) => key !== "url").map(choice));

    function reset() {
      change({ columns: "" });
      const usual = Columns.shown(offered, current());
      const boxes = list.querySelectorAll("input");
      offered.slice(1).forEach((column, n) => (boxes[n].checked = usual.includes(column)));
    }

    return [list, button("button.plain", "Back to the usual columns", reset)];
  }

  function filterForm(offered, add) {
    const column = h(
      "select",
      { "aria-label": "Column", onchange: offerTests },
      options(offered.map(({ key, name }) => [key, name])),
    );
    const test = h("select", { "aria-label": "Condition", onchange: offerValue });
    const value = h("input", { "aria-label": "Value", required: "", step: "any" });
    const chosen = () => offered.find(({ key }) => key === column.value);

    function offerTests() {
      const ranges = chosen().key.startsWith("extracted.") ? ["min", "max"] : [];
      const names = chosen().kind === "number" ? ["min", "max"] : ["has", "lacks", ...ranges];
      const pairs = [...names, "is", "not", "empty"].map((name) => [name, Columns.TESTS[name]]);
      Dom.fill(test, options([...pairs, ["filled", "is not empty"]]));
      offerValue();
    }

    function offerValue() {
      value.hidden = value.disabled = ["empty", "filled"].includes(test.value);
      const isNumber = chosen().kind === "number" || ["min", "max"].includes(test.value);
      value.type = isNumber ? "number" : "text";
    }

    function onsubmit(event) {
      event.preventDefault();
      if (!value.disabled) add({ [`${column.value}.${test.value}`]: value.value });
      else add({ [`${column.value}.empty`]: test.value === "empty" ? "yes" : "no" });
    }

    offerTests();
    return h("form.toolbar", { onsubmit }, column, test, value, h("button", {}, "Apply"));
  }

  /** A pasted address becomes what the table holds: a path, or another site's URL. */
  function unpasted(word) {
    const site = new URL(Data.summary.origin);
    const bare = word.replace(/^(https?:)?\/\//i, "");
    const hostOf = ({ host }) => host.replace(/^www\./, "");
    const whole = `${site.protocol}//${bare}`;
    if (!bare.startsWith("/") && URL.canParse(whole) && hostOf(new URL(whole)) === hostOf(site))
      return `/${bare.replace(/^[^/?#]*\/?|#.*/g, "")}`;
    return /\/.*#/.test(word) ? bare.replace(/#.*/, "") : bare;
  }

  /** The parameters as a source takes them. */
  function forSource(params) {
    const asked = { ...params };
    if (params.q) asked.q = params.q.trim().split(/\s+/).map(unpasted).join(" ");
    if (/^\s*https?:/i.test(params.q) && !asked.q.startsWith("/")) asked.verdict ||= "all";
    for (const { name, key, value } of Columns.filters(params)) {
      if (key === "url" && unpasted(value).startsWith("/")) asked[name] = unpasted(value);
    }
    return asked;
  }

  return { toolbar, chips, columnPicker, filterForm, forSource };
})();
