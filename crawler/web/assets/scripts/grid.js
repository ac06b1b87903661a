"use strict";

/** A table that draws only the rows in view. It is one tab stop, and arrow keys move within it. */
const Grid = (() => {
  const { h } = Dom;
  const ROW_HEIGHT = 52;
  const SPARE_ROWS = 8;

  /** A column has a `key`, a `name`, `cell(row)`, and `isNumber`. */
  function create({ label, columns, onOpen, onSort }) {
    let rows = [];
    let active = 0;
    const drawn = new Map();
    const cellOf = (column) => `div.cell.is-${column.key}${column.isNumber ? ".number" : ""}`;

    const headings = columns.map((column) =>
      h(
        cellOf(column),
        { role: "columnheader" },
        h("button", { type: "button", onclick: () => onSort(column) }, column.name),
      ),
    );
    const head = h("div.row.head", { role: "row", "aria-rowindex": 1 }, headings);
    const body = h("div.body", { role: "rowgroup" });
    const element = h(
      "div.grid",
      { role: "grid", tabindex: 0, "aria-label": label, onscroll: draw, onkeydown },
      head,
      body,
    );
    const pageHeight = () => element.clientHeight - head.offsetHeight;

    function drawRow(index) {
      const onclick = () => {
        activate(index);
        onOpen(rows[index]);
      };
      const style = { top: `${index * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` };
      const cells = columns.map((column) =>
        h(cellOf(column), { role: "gridcell" }, column.cell(rows[index])),
      );
      return h(
        "div.row",
        { role: "row", id: `row-${index}`, "aria-rowindex": index + 2, style, onclick },
        cells,
      );
    }

    function draw() {
      const top = element.scrollTop;
      const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
      const end = Math.min(rows.length, Math.ceil((top + pageHeight()) / ROW_HEIGHT) + SPARE_ROWS);
      for (const [index, row] of drawn) {
        if (index >= first && index < end) continue;
        row.remove();
        drawn.delete(index);
      }
      for (let index = end - 1; index >= first; index--) {
        if (!drawn.has(index))
          drawn.set(index, body.insertBefore(drawRow(index), drawn.get(index + 1) ?? null));
        drawn.get(index).setAttribute("aria-selected", index === active);
      }
      if (drawn.has(active)) element.setAttribute("aria-activedescendant", `row-${active}`);
      else element.removeAttribute("aria-activedescendant");
    }

    function activate(index) {
      active = Math.max(0, Math.min(rows.length - 1, index));
      const top = active * ROW_HEIGHT;
      element.scrollTop = Math.min(
        top,
        Math.max(element.scrollTop, top + ROW_HEIGHT - pageHeight()),
      );
      draw();
    }

    function onkeydown(event) {
      if (event.target !== element || !rows.length) return;
      const page = Math.floor(pageHeight() / ROW_HEIGHT);
      const steps = {
        ArrowDown: 1,
        ArrowUp: -1,
        PageDown: page,
        PageUp: -page,
        End: Infinity,
        Home: -Infinity,
      };
      if (event.key in steps) activate(active + steps[event.key]);
      else if (event.key === "Enter" || event.key === " ") onOpen(rows[active]);
      else return;
      event.preventDefault();
    }

    function show(newRows, order) {
      [rows, active] = [newRows, 0];
      drawn.clear();
      body.replaceChildren();
      body.style.height = `${rows.length * ROW_HEIGHT}px`;
      element.scrollTop = 0;
      element.setAttribute("aria-rowcount", rows.length + 1);
      columns.forEach(({ key }, index) => {
        const direction = order === key ? "ascending" : order === `-${key}` ? "descending" : "none";
        headings[index].setAttribute("aria-sort", direction);
      });
      draw();
    }

    new ResizeObserver(draw).observe(element);
    return { element, show };
  }

  return { create };
})();
