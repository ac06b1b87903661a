"use strict";

/** Charts of items, each with a label, a count, a tone, and a link to the rows that it counts. */
const Charts = (() => {
  const { h, svg } = Dom;
  const { number, percent, counted } = Format;

  const largest = (items) => Math.max(1, ...items.map((item) => item.count));
  const sum = (items) => items.reduce((total, item) => total + item.count, 0);
  const share = (count, most) => (count ? `max(3px, ${(100 * count) / most}%)` : "0");

  function bars(items, total = sum(items)) {
    const most = largest(items);
    const bar = ({ label, count, tone, href }) =>
      h(
        `a.bar.${tone}`,
        { href },
        h("span.label", {}, label),
        h("span.track", {}, h("span", { style: { width: share(count, most) } })),
        h("span.count", {}, number(count)),
        h("span.share", {}, percent(count, total)),
      );
    return h("div.bars", {}, items.map(bar));
  }

  function columns(items) {
    const most = largest(items);
    const column = ({ label, name, count, tone, href }) =>
      h(
        `a.column.${tone}`,
        { href: count > 0 && href, "aria-label": count > 0 && `${name}: ${counted(count, "URL")}` },
        h(
          "span.plot",
          {},
          h(
            "span",
            { style: { height: share(count, most) } },
            h("b", {}, count ? number(count) : ""),
          ),
        ),
        h("span.label", {}, label),
      );
    return h("div.columns", {}, items.map(column));
  }

  /** One bar in parts. It repeats figures that stand beside it, so screen readers skip it. */
  function stack(items) {
    const part = ({ label, count, tone }) =>
      h(`span.${tone}`, { title: `${label}: ${number(count)}`, style: { flexGrow: count } });
    return h("span.stack", { "aria-hidden": "true" }, items.filter((item) => item.count).map(part));
  }

  /** A line through two or more points. Its axis spans their range, and names both ends. */
  function trend(points) {
    const counts = points.map((point) => point.count);
    const [least, most] = [Math.min(...counts), Math.max(...counts)];
    const step = 10 ** Math.floor(Math.log10(Math.max(1, (most - least) / 2)));
    const low = Math.max(0, Math.ceil(least / step - 1) * step);
    const high = Math.floor(most / step + 1) * step;
    const x = (index) => (100 * index) / (points.length - 1);
    const y = (count) => (100 * (high - count)) / (high - low);
    const path = counts.map((count, index) => `${x(index)},${y(count)}`).join(" ");
    const mark = ({ name, count, tone }, index) =>
      h(`span.point.${tone}`, {
        role: "img",
        title: name,
        style: { left: `${x(index)}%`, top: `${y(count)}%` },
      });
    return h(
      "div.trend.good",
      {},
      h("div.scale", {}, h("span", {}, number(high)), h("span", {}, number(low))),
      h(
        "div.plot",
        {},
        svg(
          "svg",
          { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
          svg("polygon", { points: `0,100 ${path} 100,100` }),
          svg("polyline", { points: path }),
        ),
        points.map(mark),
      ),
      h("div.span", {}, h("span", {}, points[0].label), h("span", {}, points.at(-1).label)),
    );
  }

  return { bars, columns, stack, trend };
})();
