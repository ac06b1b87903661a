"use strict";

/** The pieces that several views share. A tone is a class that sets a colour. */
const Parts = (() => {
  const { h } = Dom;
  const PAGE_SIZE = 20;

  const SEVERITIES = {
    error: { name: "Errors", tone: "bad", advice: "Fix these first" },
    warning: { name: "Warnings", tone: "warn", advice: "Worth fixing" },
    note: { name: "Notes", tone: "info", advice: "Worth a look" },
  };
  const HEALTH = {
    healthy: { name: "Healthy", tone: "good" },
    "needs-work": { name: "To fix", tone: "warn" },
    broken: { name: "Broken", tone: "bad" },
    "left-out": { name: "Set aside", tone: "quiet" },
    queued: { name: "Queued", tone: "info" },
  };
  const VERDICT_TONES = {
    listed: "good",
    redirected: "info",
    client_error: "bad",
    server_error: "bad",
    no_response: "bad",
    soft_404: "bad",
    trap: "warn",
  };

  const verdictTone = (verdict) => VERDICT_TONES[verdict] ?? "quiet";
  const tag = (tone, text) => h(`span.tag.${tone}`, {}, text);
  const dot = (tone) => h(`span.dot.${tone}`);
  const code = (text) => h("code", {}, text);
  const notice = (...text) => h("p.notice", {}, text);

  const severityTag = (severity) => tag(`severity.${SEVERITIES[severity].tone}`, severity);

  function verdictTag(row) {
    const verdict = Data.urls.verdict[row];
    return tag(verdictTone(verdict), Data.summary.labels[verdict]);
  }

  function statusTone(status) {
    if (status === null) return "quiet";
    if (status === 0 || status >= 400) return "bad";
    return status >= 300 && status !== 304 ? "info" : "good";
  }

  const card = (title, aside, ...content) =>
    h("section.card", {}, h("header", {}, h("h2", {}, title), aside && h("p", {}, aside)), content);

  /** A row opens its details. What is not in the table is only named. */
  function reference(subject) {
    if (typeof subject !== "number") return Dom.outward(subject);
    return h("a", { href: Route.toRow(subject) }, Format.address(Data.urls.path[subject]));
  }

  /** A line of a list: what it is, a remark below, and something at its end. */
  const line = (subject, remark, end) =>
    h(
      "div.line",
      {},
      h("div", {}, h("div.subject", {}, subject), remark && h("div.remark", {}, remark)),
      end,
    );

  const anchorText = ({ text, rel }) =>
    [text === undefined ? "" : text ? `“${text}”` : "No anchor text", rel]
      .filter(Boolean)
      .join(" · ");

  /** A page, with the text of its links to `target`, or else its title. */
  function source(row, target) {
    if (typeof row !== "number") return line(reference(row));
    const title = Data.urls.title[row];
    if (typeof target !== "number") return line(reference(row), title);
    const texts = Data.outlinks(row).then((links) => {
      const distinct = new Set(links.filter((link) => link.target === target).map(anchorText));
      return [...distinct].filter(Boolean).slice(0, 5).join(", ") || title;
    });
    return line(reference(row), Dom.later("span", texts));
  }

  /** Draws a few items at a time. Of `total`, those not in `items` are in the export `table`. */
  function paged(items, draw, total = items.length, table = "") {
    const list = h("ul.lines");
    const more = h("button.more", { type: "button", onclick: () => extend()?.focus() });
    const rest = h(
      "p.rest",
      {},
      `${Format.number(total - items.length)} more left to `,
      exportCommand(table),
    );

    function extend() {
      const start = list.children.length;
      const count = Math.min(Math.max(PAGE_SIZE, start), 10 * PAGE_SIZE);
      list.append(...items.slice(start, start + count).map((item) => h("li", {}, draw(item))));
      const left = items.length - list.children.length;
      more.textContent = `Show more (${Format.number(left)} left)`;
      more.hidden = left === 0;
      rest.hidden = left > 0 || total <= items.length;
      return list.children[start]?.querySelector("a, summary");
    }

    extend();
    return h("div", {}, list, more, rest);
  }

  const exportCommand = (table) => code(`sitecomb export ${table} -o ${table}.csv`);

  /** Its content is made when it is first opened. */
  function disclosure(selector, summary, content, isOpen = false) {
    const details = h(`details${selector}`, { open: isOpen && "" }, h("summary", {}, summary));
    details.addEventListener("toggle", () => details.append(content()), { once: true });
    return details;
  }

  function limitNotice() {
    const { rows, pages_without_links: linkless } = Data.summary;
    const ofLinks = `The outlinks of ${Format.counted(linkless, "page")} are left to `;
    return [
      rows < Data.total() &&
        notice(
          `The table and the structure hold the first ${Format.number(rows)} of ${Format.number(Data.total())} URLs. `,
          "The overview counts them all, and the rest are left to ",
          exportCommand("pages"),
        ),
      linkless > 0 && notice(ofLinks, exportCommand("links")),
    ];
  }

  function auditNotice() {
    if (Data.summary.is_audited) return null;
    return notice(
      "This crawl ran without ",
      code("--audit"),
      ", which adds descriptions, headings, word counts, anchor text, and the checks of content, images, scripts and styles.",
    );
  }

  const checksOf = (severity) => Data.summary.checks.filter((check) => check.severity === severity);
  const stake = ({ pages, clicks }) =>
    [pages && `on ${Format.counted(pages, "page")}`, clicks && Format.counted(clicks, "click")]
      .filter(Boolean)
      .join(" · ");
  const countFindings = (checks) => checks.reduce((sum, check) => sum + check.findings, 0);

  return {
    SEVERITIES,
    HEALTH,
    verdictTone,
    statusTone,
    tag,
    dot,
    code,
    notice,
    severityTag,
    verdictTag,
    card,
    reference,
    line,
    anchorText,
    source,
    paged,
    disclosure,
    limitNotice,
    auditNotice,
    checksOf,
    stake,
    countFindings,
  };
})();
