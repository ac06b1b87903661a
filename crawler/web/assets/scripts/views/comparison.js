"use strict";

/** The crawl against another one: what loses traffic, then what changed, by cause. */
(() => {
  const { h } = Dom;
  const { counted } = Format;
  let visit = null; // aborted when the reader leaves

  function cards({ other_site, compared, fields, notes, losses, changes, added }) {
    const group = (cause, tone, key, isUrgent) =>
      Causes.group(cause, { tone, key, isUrgent, rest: ComparisonSource.rest() });
    const lost = losses.reduce((sum, { count }) => sum + count, 0);
    const verb = added.count === 1 ? "is" : "are";
    const headline = `${counted(added.count, "page")} ${verb} indexable only in this crawl`;
    return [
      notes.map((text) => Parts.notice(text)),
      Parts.card(
        [Parts.dot(lost ? "bad" : "good"), "Loses traffic"],
        lost ? `Fix these first · ${counted(lost, "page")}, the most linked first` : "None found",
        losses.map((each, n) => group(each, "bad", `lost-${n}`, true)),
      ),
      Parts.card(
        [Parts.dot(changes.length ? "warn" : "good"), "Changed"],
        changes.length ? counted(changes.length, "cause") : "None found",
        changes.map((each, n) => group(each, "warn", `changed-${n}`)),
      ),
      added.count > 0 &&
        Parts.card([Parts.dot("info"), "Added"], "", group({ headline, ...added }, "info", "added")),
      h(
        "p.rest",
        {},
        `Against ${Format.address(other_site)}, on ${counted(compared, "URL")}. `,
        fields.length > 0 && `Both sides know: ${fields.join(", ")}.`,
      ),
    ];
  }

  function draw(params) {
    visit = new AbortController();
    return ComparisonSource.show(cards, params, visit.signal);
  }

  Views.add("comparison", {
    label: "Comparison",
    ...ComparisonSource.view,
    draw,
    leave: () => visit?.abort(),
  });
})();
