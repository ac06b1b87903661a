"use strict";

/** The table of all URLs. The address holds its filters, columns, order and first row. */
const Urls = (() => {
  const { h } = Dom;
  const PATIENCE = 200; // milliseconds, after which the view is shown without its rows
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  /** Buttons that each open one panel, in the same place. */
  function panels(contents) {
    const element = h("div.panel", {
      hidden: "",
      onkeydown: ({ key }) => key === "Escape" && close(),
    });
    const opened = () => buttons.find((button) => button.ariaExpanded === "true");

    function close() {
      opened()?.focus();
      for (const button of buttons) button.ariaExpanded = "false";
      element.hidden = true;
      Dom.fill(element);
    }

    const buttons = Object.entries(contents).map(([label, content]) => {
      function onclick() {
        const wasOpen = opened() === button;
        close();
        if (wasOpen) return;
        [button.ariaExpanded, element.hidden] = ["true", false];
        Dom.fill(element, content());
        element.querySelector("input, select")?.focus();
      }
      const button = h("button", { type: "button", "aria-expanded": "false", onclick }, label);
      return button;
    });
    return { element, buttons, close };
  }

  function progressOf({ progress }, params) {
    if (progress === null) return "";
    const work = params.text || params.lacks ? "Searching" : "Reading the crawl";
    return progress ? `${work}, ${Math.floor(100 * progress)}%` : `${work}…`;
  }

  async function draw({ row: firstRow, ...given }) {
    let params = { ...given, sort: Columns.renamed(given.sort) };
    let found = { columns: [], total: 0 };
    let [isAsking, nextLook] = [false, 0];
    const onScreen = {}; // what the rows and the controls were last drawn for
    let place = Math.max(0, parseInt(firstRow) - 1 || 0); // for the next rows; undefined keeps it

    function note() {
      if (!sheet.isConnected || Route.current().view !== "urls") return;
      const row = place ?? grid.place();
      Route.note({ ...params, row: row ? row + 1 : "" });
    }

    function change(changes) {
      if (Object.entries(changes).every(([name, value]) => (params[name] ?? "") === value)) return;
      params = { ...params, ...changes };
      if (Object.keys(changes).some((name) => name !== "columns")) place = 0;
      note();
      refresh();
    }

    function remove(names) {
      change(Object.fromEntries(names.map((name) => [name, ""])));
      toolbar.fillSearch(params);
      grid.element.focus();
    }

    const toolbar = UrlFilters.toolbar(params, change);
    const selection = Urls.select?.({
      found: () => found,
      onChange: () => grid.draw(),
      onDone: refresh,
    });
    const grid = Grid.create({
      label: "URLs",
      selection,
      onOpen: (row) => Route.go(Route.toUrl(row.url)),
      onSort({ key, isNumber }) {
        const [first, second] = isNumber ? [`-${key}`, key] : [key, `-${key}`];
        change({ sort: params.sort === first ? second : first });
      },
      onMove: note,
      onError: fail,
    });
    const panel = panels({
      "Add a filter": () =>
        UrlFilters.filterForm(found.columns, (filter) => {
          panel.close();
          change(filter);
        }),
      Columns: () => UrlFilters.columnPicker(found.columns, () => params, change),
    });
    const downloads = Object.entries(TableSource.formats).map(([format, name]) => {
      const onclick = () =>
        found.download(format, Columns.downloaded(found.columns, params)).catch(fail);
      const label = `Download ${name}`;
      return h(
        "button",
        { type: "button", "aria-label": label, title: label, onclick },
        `↓ ${name}`,
      );
    });
    const count = h("p", { role: "status" }, "Loading…");
    const progress = h("span.remark.progress");
    const chips = h("div.chips");
    const nothing = h("p.empty", { hidden: "" });
    const problem = h("div.problem", { hidden: "" });
    const tools = h("div.tools", {}, panel.buttons, downloads);
    const sheet = h("section.card.sheet", {}, h("header", {}, count, progress, chips, tools), [
      panel.element,
      problem,
      grid.element,
      nothing,
      selection?.element,
    ]);

    function fail(error) {
      Dom.fill(problem, h("p.notice", { role: "alert" }, error.message));
      problem.hidden = false;
    }

    /** Drawing anew what has not changed would take the focus from it. */
    function isNew(part, ...content) {
      const before = onScreen[part];
      return before !== (onScreen[part] = JSON.stringify(content));
    }

    function showControls() {
      if (!isNew("controls", params, found.columns)) return;
      toolbar.update(found.columns, params);
      Dom.fill(chips, UrlFilters.chips(found.columns, params, remove));
      for (const button of tools.children) button.disabled = !found.columns.length;
    }

    async function show(fresh, asked) {
      // A row that is yet to be read is waited for, unless the reader scrolls meanwhile.
      const isEarly = fresh.progress !== null && place >= fresh.total && !grid.place();
      const columns = Columns.shown(fresh.columns, asked).map(Columns.drawn);
      if (isNew("rows", asked, fresh.total, fresh.version, fresh.columns, isEarly))
        await grid.show(fresh, columns, asked.sort, isEarly ? 0 : place);
      found = fresh;
      if (asked === params && !isEarly) place = undefined;
      const isWhole = fresh.progress === null;
      count.textContent = `${Format.counted(fresh.total, "URL")}${isWhole ? "" : " so far"}`;
      progress.textContent = progressOf(fresh, asked);
      nothing.textContent = isWhole
        ? "No URL matches. Try fewer words or filters."
        : "Rows will appear here as they are found.";
      nothing.hidden = fresh.total > 0;
      problem.hidden = true;
    }

    /** One question at a time. What the reader changes meanwhile is asked next. */
    async function refresh() {
      if (isAsking) return;
      clearTimeout(nextLook);
      const [asked, started] = [params, performance.now()];
      isAsking = sheet.ariaBusy = true;
      try {
        const fresh = await TableSource.select(UrlFilters.forSource(asked), found);
        if (asked === params) await show(fresh, asked);
        if (fresh.progress !== null) {
          const rest = Math.max(500, 4 * (performance.now() - started));
          nextLook = setTimeout(() => sheet.isConnected && refresh(), rest);
        }
      } catch (error) {
        // The rows of other filters must not pass for those of these.
        isNew("rows");
        await grid.show({ total: 0 }, [], "", 0);
        [count.textContent, progress.textContent, nothing.hidden] = ["No rows", "", true];
        fail(error);
      }
      isAsking = sheet.ariaBusy = false;
      showControls();
      if (asked !== params) await refresh();
    }

    showControls();
    await Promise.race([refresh(), pause(PATIENCE)]);
    return [Parts.limitNotice(), toolbar.element, sheet];
  }

  return {
    draw,
    /** What can be done with selected rows: each has a `label`, and an async `run(urls)`. */
    actions: [],
    select: null, // the app's way to select them
  };
})();

Views.add("urls", { label: "URLs", place: 40, draw: Urls.draw });
