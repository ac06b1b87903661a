"use strict";

/** One URL in a dialog: its verdict, findings, search result, click path, history, facts and links. */
const Detail = (() => {
  const { h } = Dom;
  const { number, counted } = Format;
  const MEANINGS = {
    listed: "It answers, and nothing keeps search engines from it.",
    external: "It belongs to another site.",
    blocked_by_robots: "The site's robots.txt forbids search engines to read it.",
    redirected: "It sends visitors on to another address.",
    client_error: "The server says that it is missing, or refuses to show it.",
    server_error: "The server failed when asked for it.",
    no_response: "No usable answer came.",
    not_a_page: "It is a file of a kind that a sitemap does not list.",
    noindex: "It asks search engines not to show it.",
    canonicalised: "It names another address as the one to show in search.",
    duplicate: "Another address has the same page.",
    excluded: "The crawl's settings leave it out, or no link that counts leads to it.",
    trap: "It is one of an endless family of addresses that bring nothing new.",
    soft_404: "It looks like a “not found” page, though the server calls it fine.",
    queued: "The crawl has found it, and has yet to read it.",
  };
  const POINTERS = {
    redirected: "Redirects here",
    canonicalised: "Names this URL as its canonical",
    duplicate: "Is a duplicate of this URL",
  };
  const SEEDS = {
    start: "Start URL",
    user: "Given as a seed",
    sitemap: "From an existing sitemap",
    file: "A file in the crawled folder",
    former: "Listed before; no crawled page links to it now",
    imported: "Only imported files name it; no crawled page links to it",
  };
  const dialog = document.getElementById("detail");
  /** Other parts add to these: see `ActionBar`. */
  const actions = [];
  let opened = null;

  const section = (title, aside, ...content) =>
    h("section", {}, h("h3", {}, title, aside && h("span", {}, aside)), content);

  function verdict(page) {
    const consequence = page.verdict === "listed" ? " in the sitemap" : ", so not in the sitemap";
    const evidence = [page.evidence, page.target && [" → ", Parts.reference(page.target)]];
    // A listed page has evidence only if it is an exception, such as one in its grace period.
    const isException = page.verdict === "listed" && page.evidence;
    return h(
      `div.verdict.${Parts.verdictTone(page.verdict)}`,
      {},
      h("p", {}, h("b", {}, page.label), page.is_finished ? consequence : " so far"),
      !isException && h("p", {}, MEANINGS[page.verdict]),
      (page.evidence || page.target) && h("p", {}, evidence),
    );
  }

  function unmet(page) {
    const text = page.is_cut_off
      ? [
          "This URL is not among those that the report holds. ",
          Parts.code("sitecomb why URL"),
          " explains any.",
        ]
      : `No crawled page links to this URL${page.is_finished === false ? " so far" : ""}.`;
    return h("div.verdict.quiet", {}, h("p", {}, text));
  }

  function measures(page) {
    const all = {
      Status: Format.status(page.status),
      Depth: number(page.depth),
      "Link score": number(page.score),
      Words: number(page.words),
      Size: Format.size(page.size),
      Time: Format.time(page.time),
    };
    const measure = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value || "–"));
    return h("dl.measures", {}, Object.entries(all).map(measure));
  }

  async function findings({ url }) {
    const describe = (finding) => {
      const isOfMany = finding.subject.endsWith("*") && !finding.is_crawled;
      const subject = isOfMany
        ? `On ${counted(finding.count, "page")}`
        : finding.subject !== url && Findings.subjectOf(finding);
      const remark = Findings.remarkOn({ ...finding, clicks: null });
      return h("div", {}, subject, subject && remark && " · ", remark);
    };
    const item = ({ check, items, total, is_cut: isCut }) => {
      const title = h("a", { href: Route.to("findings", { check: check.id }) }, check.title);
      const toAll = Route.to("findings", { check: check.id, page: opened });
      const all = isCut ? `Show ${number(total)} of them` : `Show all ${number(total)}`;
      return Parts.line(
        [title, total > 1 && ` · ${number(total)}${isCut ? " or more" : ""}`],
        [items.map(describe), total > items.length && h("a", { href: toAll }, all)],
        Parts.severityTag(check.severity),
      );
    };
    const checks = await FindingsSource.ofPage(url);
    const key = `findings ${url}`;
    return (
      checks.length > 0 && section("To fix on this page", null, Parts.paged(checks, item, { key }))
    );
  }

  function preview(page) {
    const isShown = page.verdict === "listed" && page.type?.includes("html");
    return isShown && section("Search result", "an estimate", Preview.draw(page));
  }

  function clickPath({ path, path_seed: seed }) {
    const origin = seed ? SEEDS[seed] : "Earlier steps are left to sitecomb why";
    const step = (url, index) =>
      h("li", {}, Parts.reference(url), index === 0 && h("span.remark", {}, origin));
    return section("Click path", null, h("ol.steps", {}, path.map(step)));
  }

  function history(page) {
    const content = PageHistory.draw(page);
    return content && section("History", null, content);
  }

  function facts(page) {
    const { says } = page;
    const measured = (texts) =>
      texts?.map((text) => [text, h("span.remark", {}, counted([...text].length, "character"))]);
    const all = [
      ["Title", measured(says.titles ?? [page.title].filter(Boolean))],
      ["Description", measured(says.descriptions)],
      ["H1", says.h1s],
      ["H2", says.h2s],
      ["Canonical", [page.canonical && Dom.outward(page.canonical)]],
      ["Meta robots", [page.meta_robots]],
      ["X-Robots-Tag", [page.x_robots_tag]],
      ["Language", [says.language]],
      ["hreflang", says.hreflang?.map(([code, url]) => [`${code} `, Dom.outward(url)])],
      ["Structured data", [says.schema_types?.join(", ")]],
      ["Content type", [page.type]],
      ["In this run", [page.change]],
      ...Object.entries(says.extracted ?? {}).map(([name, text]) => [name, [String(text)]]),
    ];
    const fact = ([name, values]) =>
      h(
        "div",
        {},
        h("dt", {}, name),
        values.filter(Boolean).map((value) => h("dd", {}, value)),
      );
    const known = all.filter(([, values]) => values?.some(Boolean));
    return known.length > 0 && section("Facts", null, h("dl.facts", {}, known.map(fact)));
  }

  function account(page) {
    const known = Account.facts(page);
    const fact = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
    return known.length > 0 && section("In search", null, h("dl.facts", {}, known.map(fact)));
  }

  /** The first screen of one of the source's lists, and the list that goes on from it. */
  async function listed(name, url, draw, table) {
    const first = await DetailSource[name](url, 0, Parts.PAGE_SIZE);
    const load = (start, count) =>
      start === 0 && count === Parts.PAGE_SIZE ? first : DetailSource[name](url, start, count);
    return { ...first, list: Parts.paged(load, draw, { key: `${name} ${url}`, table }) };
  }

  /** Without the audit, no link's text is known. */
  const anchorText = (page, { text, rel }) =>
    Parts.anchorText({ text: page.is_audited ? text : undefined, rel });

  async function inlinks(page) {
    const item = ({ url, title, links }) => {
      const distinct = new Set(links.map((link) => anchorText(page, link)).filter(Boolean));
      return Parts.line(Parts.reference(url), [...distinct].slice(0, 5).join(", ") || title);
    };
    const pointer = ({ url, verdict }) =>
      Parts.line(Parts.reference(url), POINTERS[verdict] ?? "Stands for this URL");
    const [links, pointers] = await Promise.all([
      listed("inlinks", page.url, item, "links"),
      listed("pointers", page.url, pointer, "pages"),
    ]);
    return [
      pointers.total > 0 &&
        section("What points here", counted(pointers.total, "URL"), pointers.list),
      (links.total > 0 || pointers.total === 0) &&
        section("Inlinks", `from ${counted(links.total, "page")}`, links.list),
    ];
  }

  async function outlinks(page) {
    const item = (link) =>
      Parts.line(
        Parts.reference(link.url),
        anchorText(page, link),
        Parts.verdictTag(link.verdict, link.label),
      );
    const { total, broken, list } = await listed("outlinks", page.url, item, "links");
    const count = `${counted(total, "link")}${broken ? `, ${number(broken)} broken` : ""}`;
    return total > 0 && section("Outlinks", count, list);
  }

  const later = (part) => Dom.later("div.parts", part);

  function content(page) {
    if (!page.verdict) return [unmet(page), history(page)];
    // These need the whole crawl, and working them out would slow one that is running.
    const [found, linked] = page.is_live ? [] : [later(findings(page)), later(inlinks(page))];
    return [
      verdict(page),
      ActionBar.draw(actions, page),
      measures(page),
      found ??
        h("p.remark", {}, "Its findings and inlinks come when the crawl has ended or is paused."),
      preview(page),
      account(page),
      clickPath(page),
      history(page),
      facts(page),
      linked,
      later(outlinks(page)),
    ];
  }

  /** Goes back to where the reader was, once all that lies above has arrived. */
  async function restoreScroll(open) {
    const top = Route.memory().panels?.[open];
    const isBusy = () => opened === open && dialog.querySelector("[aria-busy]");
    dialog.scrollTop = 0;
    if (!top) return;
    while (isBusy()) await new Promise(requestAnimationFrame);
    if (opened === open && dialog.scrollTop === 0) dialog.scrollTop = top;
  }

  function recordScroll() {
    const isSettled = dialog.open && opened && !dialog.querySelector("[aria-busy]");
    if (isSettled) (Route.memory().panels ??= {})[opened] = dialog.scrollTop;
  }

  /** `open` is a URL, or a path on the site. Without one, the dialog closes. */
  function show(open) {
    opened = open;
    if (!open) return dialog.close();
    const title = h("h2", { id: "detail-title" }, Format.address(open));
    const heading = h("div", {}, title);
    const close = h("button", { type: "button", onclick: () => dialog.close() }, "Close");
    const body = DetailSource.page(open).then((page) => {
      if (page.title) title.textContent = page.title;
      heading.append(Dom.outward(page.url, Format.address(page.url)));
      return content(page);
    });
    Dom.fill(dialog, h("header", {}, heading, close), Dom.later("div.content", body));
    if (!dialog.open) dialog.showModal();
    close.focus();
    restoreScroll(open);
  }

  dialog.addEventListener("scroll", recordScroll);
  dialog.addEventListener("click", recordScroll, { capture: true });
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    delete Route.memory().panels;
    Route.closePanel();
  });

  // A selection that is dragged out of the panel also ends in a click on the dialog itself.
  const isOutside = ({ target, clientX }) =>
    target === dialog && clientX < dialog.getBoundingClientRect().left;
  let wasOutside = false;
  dialog.addEventListener("pointerdown", (event) => (wasOutside = isOutside(event)));
  dialog.addEventListener("click", (event) => wasOutside && isOutside(event) && dialog.close());

  return { show, actions };
})();
