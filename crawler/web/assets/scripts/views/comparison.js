"use strict";

/** The crawl against another one: what loses traffic, then what changed, by cause. */
const Comparison = (() => {
  const { h } = Dom;
  const { number, counted } = Format;
  const OPEN_AT_FIRST = 5; // pages; a longer list would push the other causes off the screen

  function shown(field, value) {
    if (value === null) return h("i", {}, "none");
    if (field === "status") return Format.status(value);
    return typeof value === "number" ? number(value) : value;
  }

  function remark({ reason, lines, field, old, new: now }) {
    if (reason) return reason;
    if (lines) return lines.map((line) => h("div", {}, line));
    if (field === "text") return `${now}% of the text is the same`;
    return h(
      "dl.values",
      {},
      [h("dt", {}, "Old"), h("dd", {}, shown(field, old))],
      [h("dt", {}, "New"), h("dd", {}, shown(field, now))],
    );
  }

  function group(tone, { headline, count, pages }, isOpen) {
    const line = (page) => Parts.line(Dom.outward(page.url, Format.address(page.url)), remark(page));
    const rest =
      count > pages.length &&
      h(
        "p.rest",
        {},
        `${number(count - pages.length)} more left to `,
        Parts.code("sitecomb diff --against OTHER -o comparison.xlsx"),
      );
    return Parts.disclosure(
      ".check",
      [h("span.label", {}, headline), Parts.tag(tone, number(count))],
      () => h("div.explanation", {}, Parts.paged(pages, line), rest),
      isOpen && count <= OPEN_AT_FIRST,
    );
  }

  function cards({ other_site, compared, fields, notes, losses, changes, added }) {
    const lost = losses.reduce((sum, { count }) => sum + count, 0);
    const verb = added.count === 1 ? "is" : "are";
    const headline = `${counted(added.count, "page")} ${verb} indexable only in this crawl`;
    return [
      notes.map((text) => Parts.notice(text)),
      Parts.card(
        [Parts.dot(lost ? "bad" : "good"), "Loses traffic"],
        lost ? `Fix these first · ${counted(lost, "page")}, the most linked first` : "None found",
        losses.map((each) => group("bad", each, true)),
      ),
      Parts.card(
        [Parts.dot(changes.length ? "warn" : "good"), "Changed"],
        changes.length ? counted(changes.length, "cause") : "None found",
        changes.map((each) => group("warn", each)),
      ),
      added.count > 0 &&
        Parts.card([Parts.dot("info"), "Added"], "", group("info", { headline, ...added })),
      h(
        "p.rest",
        {},
        `Against ${Format.address(other_site)}, on ${counted(compared, "URL")}. `,
        fields.length > 0 && `Both sides know: ${fields.join(", ")}.`,
      ),
    ];
  }

  return { draw: () => cards(Data.summary.comparison) };
})();

Views.add("comparison", {
  label: "Comparison",
  place: 15,
  isOffered: () => Boolean(Data.summary?.comparison),
  draw: (params) => Data.loadUrls().then(() => Comparison.draw(params)),
});
