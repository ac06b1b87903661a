"use strict";

/** The pieces that several views share. A tone is a class that sets a colour. */
const Parts = (() => {
  const { h } = Dom;
  const PAGE_SIZE = 20;
  const LARGEST_STEP = 200;
  const MOST_RESTORED = 2000;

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

  const verdictTag = (verdict, label = Data.summary.labels[verdict]) =>
    tag(verdictTone(verdict), label);

  function statusTone(status) {
    if (status === null) return "quiet";
    if (status === 0 || status >= 400) return "bad";
    return status >= 300 && status !== 304 ? "info" : "good";
  }

  const card = (title, aside, ...content) =>
    h("section.card", {}, h("header", {}, h("h2", {}, title), aside && h("p", {}, aside)), content);

  /** An address as people read it: without the site's own origin. */
  function shortAddress(url) {
    const own = `${Data.summary?.origin}/`;
    return Format.address(url.startsWith(own) ? url.slice(own.length - 1) : url);
  }

  /** A link that opens a URL's panel. */
  const reference = (url) => h("a", { href: Route.toUrl(url) }, shortAddress(url));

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

  /** How many items of a list were on screen: in the address if `isShared`, else for Back. */
  function placeIn(key, isShared) {
    if (!isShared) {
      const counts = key ? (Route.memory().lists ??= {}) : {};
      return { count: counts[key], keep: (count) => (counts[key] = count) };
    }
    const named = () => Route.current().params.shown?.split(" ") ?? [];
    const isOwn = (each) => each.startsWith(`${key}*`);
    const others = () => named().filter((each) => !isOwn(each));
    return {
      count: Number(named().find(isOwn)?.split("*")[1]),
      keep: (count) => Route.keep({ shown: [...others(), `${key}*${count}`].join(" ") }),
    };
  }

  /**
   * Draws a few items at a time. `source` is an array, or an async function from a start and a count
   * to `{items, total, held}`. Those past `held`, which is optional, are left to the export `table`.
   */
  function paged(source, draw, { key, isShared, table } = {}) {
    const load = Array.isArray(source) ? (...screen) => slice(source, ...screen) : source;
    const place = placeIn(key, isShared);
    const list = h("ul.lines");
    const more = h("button.more", { type: "button", hidden: "", onclick: showMore });
    const rest = h("p.rest", { hidden: "" });
    const element = h("div", {}, list, more, rest);

    async function extendTo(wanted) {
      if (element.ariaBusy) return;
      element.ariaBusy = "true";
      try {
        do await loadNext(Math.min(wanted - list.children.length, LARGEST_STEP));
        while (!more.hidden && list.children.length < wanted);
      } catch (error) {
        Dom.fill(rest, h("span", { role: "alert" }, error.message));
        rest.hidden = false;
      }
      element.ariaBusy = null;
    }

    async function loadNext(count) {
      const { items, total, held = total } = await load(list.children.length, count);
      const start = list.children.length;
      list.append(...items.map((item, n) => h("li", {}, draw(item, start + n))));
      const left = items.length ? held - list.children.length : 0;
      more.textContent = `Show more (${Format.number(left)} left)`;
      more.hidden = left <= 0;
      rest.hidden = left > 0 || total <= held;
      if (!rest.hidden) {
        Dom.fill(rest, `${Format.number(total - held)} more left to `, exportCommand(table));
      }
    }

    async function showMore() {
      const start = list.children.length;
      await extendTo(start + Math.min(start, LARGEST_STEP));
      if (!element.isConnected) return;
      place.keep(list.children.length);
      list.children[start]?.querySelector("a, summary")?.focus();
    }

    extendTo(Math.max(PAGE_SIZE, Math.min(Math.trunc(place.count) || 0, MOST_RESTORED)));
    return element;
  }

  /** A screen of `all` as `paged` takes it, where those are the first of `total`. */
  const slice = (all, start, count, total = all.length) => ({
    items: all.slice(start, start + count),
    held: all.length,
    total,
  });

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
    PAGE_SIZE,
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
    shortAddress,
    reference,
    line,
    anchorText,
    paged,
    slice,
    exportCommand,
    disclosure,
    limitNotice,
    auditNotice,
    checksOf,
    stake,
    countFindings,
  };
})();
