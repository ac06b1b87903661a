"use strict";

/** A table that asks for and draws only the rows in view. It is one tab stop, with arrow keys. */
const Grid = (() => {
  const { h } = Dom;
  const ROW_HEIGHT = 52;
  const SPARE_ROWS = 8;
  const PAGE_ROWS = 100;
  const KEPT_PAGES = 30;
  // Browsers cap an element's height. Past this, a pixel of the scroll bar stands for several.
  const TALLEST = 8_000_000;

  /** Remembers the pages of rows that were last asked for. */
  function pagesOf(source) {
    const pages = new Map();
    const numberOf = (index) => Math.floor(index / PAGE_ROWS);
    const at = (index) => pages.get(numberOf(index))?.[index % PAGE_ROWS];

    async function load(index) {
      const number = numberOf(index);
      if (pages.has(number)) return at(index);
      const rows = await source.rows(number * PAGE_ROWS, PAGE_ROWS);
      if (pages.size >= KEPT_PAGES) pages.delete(pages.keys().next().value);
      pages.set(number, rows);
      return at(index);
    }

    return { at, load, has: (index) => pages.has(numberOf(index)) };
  }

  /**
   * A column has a `key`, a `name`, a `width`, `cell(row)`, and `isNumber`; the first stays in view.
   * `selection`, if rows can be selected, has `has(row)`, `toggle(row)`, `add(first, last)`, `all()`.
   */
  function create({ label, selection, onOpen, onSort, onMove, onError }) {
    let [columns, total, order, pages] = [[], 0, "", null];
    let [active, anchor] = [0, 0];
    let offset = 0; // of the view, as if each row took its whole height
    let scrolledTo = 0;
    let [turn, isLoading] = [0, false];
    const drawn = new Map();

    const head = h("div.row.head", { role: "row", "aria-rowindex": 1 });
    const body = h("div.body", { role: "rowgroup" });
    const element = h(
      "div.grid",
      {
        role: "grid",
        tabindex: 0,
        "aria-label": label,
        "aria-multiselectable": selection && "true",
        onscroll,
        onkeydown,
      },
      head,
      body,
    );
    const pageHeight = () => Math.max(ROW_HEIGHT, element.clientHeight - head.offsetHeight);
    const lastOffset = () => Math.max(0, total * ROW_HEIGHT - pageHeight());
    const isScaled = () => total * ROW_HEIGHT > TALLEST;
    const scale = () => (isScaled() ? lastOffset() / (TALLEST - pageHeight()) : 1);
    const place = () => Math.round(offset / ROW_HEIGHT);

    function cell(column, role, content) {
      const kinds = [
        column === columns[0] && ".is-first",
        column.isNumber && ".number",
        column.key === order.replace(/^-/, "") && ".is-sorted",
      ];
      const element = h(`div.cell${kinds.filter(Boolean).join("")}`, { role }, content);
      element.style.setProperty("--width", `${column.width}px`);
      return element;
    }

    function tick(name, onclick) {
      const box = h("input", { type: "checkbox", tabindex: -1, "aria-label": name });
      return selection && h("span.tick", { onclick }, box);
    }

    function drawRow(index) {
      const row = pages.at(index);
      const onclick = () => {
        activate(index);
        if (row) onOpen(row);
      };
      const ontick = (event) => {
        event.stopPropagation();
        element.focus({ preventScroll: true });
        activate(index);
        pick(event.shiftKey);
      };
      const content = (column) =>
        column === columns[0]
          ? [tick("Select", ontick), h("div.lead", {}, column.cell(row))]
          : column.cell(row);
      return h(
        "div.row",
        { role: "row", id: `row-${index}`, "aria-rowindex": index + 2, onclick },
        row && columns.map((column) => cell(column, "gridcell", content(column))),
      );
    }

    function drawHead() {
      const focused = document.activeElement?.closest(".head button")?.value;
      const heading = (column) => {
        const { key, name } = column;
        const onclick = () => onSort(column);
        const button = h("button", { type: "button", value: key, onclick }, name);
        const all = column === columns[0] && tick("Select all", () => selection.all());
        const element = cell(column, "columnheader", [all, button]);
        element.ariaSort =
          order === key ? "ascending" : order === `-${key}` ? "descending" : "none";
        return element;
      };
      Dom.fill(head, columns.map(heading));
      [...head.querySelectorAll("button")].find(({ value }) => value === focused)?.focus();
      const rest = columns.slice(1).reduce((sum, { width }) => sum + width, 0);
      const beside = columns.slice(1).find(({ key }) => key === order.replace(/^-/, ""));
      element.style.setProperty("--rest", `${rest}px`);
      element.style.setProperty("--beside", `${(beside ?? columns[1])?.width ?? 0}px`);
    }

    function inView(top = offset, count = total) {
      const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
      return [first, Math.min(count, Math.ceil((top + pageHeight()) / ROW_HEIGHT) + SPARE_ROWS)];
    }

    function draw() {
      const [first, end] = inView();
      for (const [index, row] of drawn) {
        if (index >= first && index < end && (row.firstChild || !pages.at(index))) continue;
        row.remove();
        drawn.delete(index);
      }
      const shift = isScaled() ? scrolledTo - offset : 0;
      for (let index = end - 1; index >= first; index--) {
        if (!drawn.has(index))
          drawn.set(index, body.insertBefore(drawRow(index), drawn.get(index + 1) ?? null));
        const row = drawn.get(index);
        row.style.top = `${index * ROW_HEIGHT + shift}px`;
        row.classList.toggle("is-active", index === active);
        if (selection && row.firstChild && pages.at(index))
          row.ariaSelected = row.querySelector("input").checked = selection.has(pages.at(index));
      }
      if (selection && total) head.querySelector("input").checked = selection.isAll();
      if (drawn.has(active)) element.setAttribute("aria-activedescendant", `row-${active}`);
      else element.removeAttribute("aria-activedescendant");
      const missing = [first, end - 1].find((index) => end > first && !pages.has(index));
      if (missing !== undefined && !isLoading) loadMore(missing);
    }

    /** One request at a time, so that dragging the scroll bar asks only for where it stops. */
    async function loadMore(index) {
      isLoading = true;
      const failure = await pages.load(index).then(
        () => null,
        (error) => error,
      );
      isLoading = false;
      if (failure) onError(failure);
      else draw();
    }

    function moveTo(top) {
      offset = Math.max(0, Math.min(lastOffset(), top));
      element.scrollTop = offset / scale();
      scrolledTo = element.scrollTop;
      draw();
    }

    function onscroll() {
      element.classList.toggle("is-sideways", element.scrollLeft > 0);
      if (!element.isConnected || element.scrollTop === scrolledTo) return;
      scrolledTo = element.scrollTop;
      const isAtEnd = isScaled() && scrolledTo >= element.scrollHeight - element.clientHeight - 1;
      offset = isAtEnd ? lastOffset() : scrolledTo * scale();
      draw();
      onMove();
    }

    /** The wheel keeps its usual pace, whatever the scale. */
    function onwheel(event) {
      if (event.ctrlKey || event.shiftKey) return;
      event.preventDefault();
      const unit = [1, ROW_HEIGHT / 3, pageHeight()][event.deltaMode];
      element.scrollLeft += event.deltaX * unit;
      moveTo(offset + event.deltaY * unit);
      onMove();
    }

    function activate(index) {
      active = Math.max(0, Math.min(total - 1, index));
      const top = active * ROW_HEIGHT;
      moveTo(Math.min(top, Math.max(offset, top + ROW_HEIGHT - pageHeight())));
      onMove();
    }

    const withActive = (act) => pages.load(active).then((row) => row && act(row), onError);

    function pick(isRange) {
      if (isRange) return selection.add(Math.min(anchor, active), Math.max(anchor, active));
      anchor = active;
      withActive(selection.toggle);
    }

    function onkeydown(event) {
      if (event.target !== element || !total) return;
      const page = Math.floor(pageHeight() / ROW_HEIGHT);
      const steps = {
        ArrowDown: 1,
        ArrowUp: -1,
        PageDown: page,
        PageUp: -page,
        End: Infinity,
        Home: -Infinity,
      };
      if (event.key in steps) {
        activate(active + steps[event.key]);
        if (selection && event.shiftKey) pick(true);
        else anchor = active;
      } else if (selection && event.key === " ") pick(event.shiftKey);
      else if (selection && event.code === "KeyA" && (event.ctrlKey || event.metaKey))
        selection.all();
      else if (event.key === "Enter" || event.key === " ") withActive(onOpen);
      else return;
      event.preventDefault();
    }

    /** The earlier rows stay until the new ones are there. With no `row`, so does the place. */
    async function show(source, newColumns, newOrder = "", row = undefined) {
      const [mine, fresh] = [++turn, pagesOf(source)];
      const top = () => (row === undefined ? offset : Math.min(row, source.total - 1) * ROW_HEIGHT);
      if (source.total) await fresh.load(Math.min(source.total - 1, inView(top())[0]));
      if (mine !== turn) return;
      const isSortedAnew = order !== newOrder;
      [columns, total, order, pages] = [newColumns, source.total, newOrder, fresh];
      active = anchor = Math.max(0, Math.min(total - 1, row ?? active));
      drawn.clear();
      body.replaceChildren();
      body.style.height = `${Math.min(TALLEST, total * ROW_HEIGHT)}px`;
      element.setAttribute("aria-rowcount", total + 1);
      element.onwheel = isScaled() ? onwheel : null;
      drawHead();
      moveTo(top());
      if (isSortedAnew) revealSorted();
    }

    function revealSorted() {
      const sorted = head.querySelector(".is-sorted:not(.is-first)");
      // On a phone it stands next to the first column, and both are to be seen.
      if (sorted && getComputedStyle(sorted).order < 0) element.scrollLeft = 0;
      else sorted?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }

    // It has no size until the page takes it in.
    let width = 0;
    new ResizeObserver(() => {
      if (!element.isConnected) return;
      moveTo(offset);
      if (width !== element.clientWidth) revealSorted();
      width = element.clientWidth;
    }).observe(element);
    return { element, show, draw, place };
  }

  return { create };
})();
