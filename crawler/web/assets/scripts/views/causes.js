"use strict";

/** Pages that changed for one cause, as a line that opens to them with their old and new values. */
const Causes = (() => {
  const { h } = Dom;
  const { number } = Format;
  const OPEN_AT_FIRST = 5; // pages; a longer list would push the other causes off the screen

  function shown(field, value) {
    if (value === null) return h("i", {}, "none");
    if (field === "status") return Format.status(value);
    return typeof value === "number" ? number(value) : value;
  }

  function remark({ reason, lines, field, old, new: now }) {
    if (lines) return lines.map((line) => h("div", {}, line));
    if (!field) return reason;
    if (field === "text") return `${now}% of the text is the same`;
    return h(
      "dl.values",
      {},
      [h("dt", {}, "Old"), h("dd", {}, shown(field, old))],
      [h("dt", {}, "New"), h("dd", {}, shown(field, now))],
    );
  }

  /** `key` names it in the address, and `rest` says where the pages are that it does not hold. */
  function group({ headline, count, pages }, { tone, key, rest, aside, isUrgent }) {
    const subject = (url) => (/^https?:/.test(url) ? Parts.reference(url) : url);
    const line = (page) => Parts.line(subject(page.url), remark(page));
    const more = count > pages.length && h("p.rest", {}, `${number(count - pages.length)} more `, rest);
    const details = Parts.disclosure(
      ".check",
      [
        h("span.label", {}, headline),
        aside && h("span.remark", {}, aside),
        Parts.tag(tone, number(count)),
      ],
      () => h("div.explanation", {}, Parts.paged(pages, line, { key }), more),
      Boolean(isUrgent) && count <= OPEN_AT_FIRST,
    );
    return Route.expanding(details, key);
  }

  return { group };
})();
