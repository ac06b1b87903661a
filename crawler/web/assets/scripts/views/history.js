"use strict";

/** A URL's past: where its date in the sitemap came from, and what has changed on it. */
const PageHistory = (() => {
  const { h } = Dom;
  const DATED_BY = {
    declared: "The date that the page itself declares",
    header: "From the page's Last-Modified header",
    edit: "When a crawl saw its text change",
    new: "When a crawl first found it",
    clock: "When a crawl found its own date to lie in the future",
    sitemap: "Taken over from another tool's sitemap",
  };

  const change = (old, now) =>
    h(
      "span",
      {},
      old !== "" && h("del", {}, old),
      old !== "" && now !== "" && " → ",
      now !== "" && h("ins", {}, now),
    );

  function lastmod({ lastmod: at, dated_by: source, edit = [] }) {
    if (!at)
      return Parts.line(
        "No date in the sitemap",
        "The page gives no credible date, and no edit has been seen",
      );
    return Parts.line(`Last modified on ${Format.moment(at)}`, [
      DATED_BY[source] ?? "Kept from the sitemap that was published before",
      edit.map((pair) => h("div", {}, change(...pair))),
    ]);
  }

  function event([at, field, ...values]) {
    const shown = (value) => value ?? "none";
    const name = field[0].toUpperCase() + field.slice(1).replaceAll("_", " ");
    return Parts.line(
      name,
      change(...values.map(shown)),
      h("span.remark.when", {}, Format.moment(at)),
    );
  }

  /** Null if nothing is known. The dates of a crawl are settled at its end. */
  function draw(page) {
    const { timeline = [], events = 0 } = page;
    const isDated = page.verdict === "listed" && page.is_finished;
    const lines = [...(isDated ? [lastmod(page)] : []), ...timeline.map(event)];
    const earlier = events - timeline.length;
    if (!lines.length) return null;
    return [
      h(
        "ul.lines",
        {},
        lines.map((line) => h("li", {}, line)),
      ),
      earlier > 0 &&
        h(
          "p.rest",
          {},
          `${Format.number(earlier)} earlier left to `,
          Parts.exportCommand("timeline"),
        ),
    ];
  }

  return { draw };
})();
