"use strict";

/** One URL in a dialog: its verdict and evidence, findings, click path, facts and links. */
const Detail = (() => {
  const { h } = Dom;
  const { number, counted } = Format;
  const MOST_STEPS = 30;
  const MOST_FINDINGS = 3;
  const SEEDS = {
    start: "Start URL",
    user: "Given as a seed",
    sitemap: "From an existing sitemap",
    file: "A file in the crawled folder",
    former: "Listed before; no crawled page links to it now",
    imported: "Only imported files name it; no crawled page links to it",
  };
  const dialog = document.getElementById("detail");

  const section = (title, aside, ...content) =>
    h("section", {}, h("h3", {}, title, aside && h("span", {}, aside)), content);

  function verdict(row, page) {
    const isListed = Data.urls.verdict[row] === "listed";
    const consequence = isListed ? " in the sitemap" : ", so not in the sitemap";
    const evidence =
      Data.urls.evidence[row] || (isListed ? "HTTP 200, and every listing rule holds" : "");
    return h(
      `div.verdict.${Parts.verdictTone(Data.urls.verdict[row])}`,
      {},
      h(
        "p",
        {},
        h("b", {}, Data.summary.labels[Data.urls.verdict[row]]),
        Data.summary.is_finished ? consequence : " so far",
      ),
      h("p", {}, evidence, page.target !== null && [" → ", Parts.reference(page.target)]),
    );
  }

  function measures(row) {
    const { status, depth, score, words, size, time } = Data.urls;
    const all = {
      Status: Format.status(status[row]),
      Depth: number(depth[row]),
      "Link score": number(score[row]),
      Words: number(words[row]),
      Size: Format.size(size[row]),
      Time: Format.time(time[row]),
    };
    return h(
      "dl.measures",
      {},
      Object.entries(all).map(([name, value]) =>
        h("div", {}, h("dt", {}, name), h("dd", {}, value || "–")),
      ),
    );
  }

  function findings(row) {
    const checks = Data.urls.checks[row].map((index) => Data.summary.checks[index]);
    const describe = ({ subject, detail }) =>
      h("div", {}, subject !== row && [Parts.reference(subject), detail && " · "], detail);
    const item = (check) => {
      const own = Data.findings(check).then((all) => {
        const found = all.filter((finding) => finding.sources.includes(row));
        return [
          found.slice(0, MOST_FINDINGS).map(describe),
          found.length > MOST_FINDINGS && "and more",
        ];
      });
      const title = h("a", { href: Route.to("findings", { check: check.id }) }, check.title);
      return Parts.line(
        title,
        Dom.later("div", own),
        Parts.severityTag(check.severity),
      );
    };
    return checks.length > 0 && section("To fix on this page", null, Parts.paged(checks, item));
  }

  async function clickPath(row) {
    const parentOf = (step) => Data.urls.parent[step] ?? -1;
    const steps = [row];
    while (parentOf(steps[0]) >= 0 && steps.length < MOST_STEPS) steps.unshift(parentOf(steps[0]));
    const isWhole = Data.urls.parent[steps[0]] === null;
    const origin = isWhole
      ? SEEDS[(await Data.details(steps[0])).seed]
      : "Earlier steps are left to sitecomb why";
    const step = (each, index) =>
      h("li", {}, Parts.reference(each), index === 0 && h("span.remark", {}, origin));
    return section("Click path", null, h("ol.steps", {}, steps.map(step)));
  }

  function facts(row, page) {
    const { says } = page;
    const measured = (texts) =>
      texts?.map((text) => [text, h("span.remark", {}, counted([...text].length, "character"))]);
    const all = [
      ["Title", measured(says.titles ?? [Data.urls.title[row]].filter(Boolean))],
      ["Description", measured(says.descriptions)],
      ["H1", says.h1s],
      ["H2", says.h2s],
      ["Canonical", [page.canonical && Dom.outward(page.canonical)]],
      ["Meta robots", [page.meta_robots]],
      ["X-Robots-Tag", [page.x_robots_tag]],
      ["Language", [says.language]],
      ["hreflang", says.hreflang?.map(([code, url]) => [`${code} `, Dom.outward(url)])],
      ["Structured data", [says.schema_types?.join(", ")]],
      ["Content type", [Data.urls.type[row]]],
      ["Last modified", [Format.moment(page.lastmod)]],
      ["In this run", [Data.urls.change[row]]],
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

  function account(row, page) {
    const known = Account.facts(row, page);
    const fact = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value));
    return known.length > 0 && section("In search", null, h("dl.facts", {}, known.map(fact)));
  }

  function inlinks(row, page) {
    const count = Data.urls.inlinks[row];
    return section(
      "Inlinks",
      `from ${counted(count, "page")}`,
      Parts.paged(page.sources, (source) => Parts.source(source, row), count, "links"),
    );
  }

  /** The broken ones first. */
  async function outlinks(row, page) {
    const isBroken = (link) => Data.urls.health[link.target] === "broken";
    const links = (await Data.outlinks(row)).sort((a, b) => isBroken(b) - isBroken(a));
    const item = (link) =>
      Parts.line(
        Parts.reference(link.target),
        Parts.anchorText(link),
        Parts.verdictTag(link.target),
      );
    const count = Math.max(links.length, page.outlinks ?? 0);
    return (
      count > 0 &&
      section("Outlinks", counted(count, "link"), Parts.paged(links, item, count, "links"))
    );
  }

  async function content(row) {
    const page = await Data.details(row);
    const [path, links] = await Promise.all([clickPath(row), outlinks(row, page)]);
    return [
      verdict(row, page),
      measures(row),
      findings(row),
      account(row, page),
      path,
      facts(row, page),
      inlinks(row, page),
      links,
    ];
  }

  /** `open` is a row's path, which unlike its number outlasts a run. Else the dialog closes. */
  async function show(open) {
    if (open) await Data.loadUrls();
    const row = open ? Data.urls.path.indexOf(open) : -1;
    if (row < 0) return dialog.close();
    const url = Data.url(row);
    const title = h(
      "h2",
      { id: "detail-title" },
      Data.urls.title[row] || Format.address(Data.urls.path[row]),
    );
    const close = h("button", { type: "button", onclick: () => dialog.close() }, "Close");
    const body = Dom.later("div.content", content(row));
    Dom.fill(
      dialog,
      h("header", {}, h("div", {}, title, Dom.outward(url, Format.address(url))), close),
      body,
    );
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
    close.focus();
  }

  dialog.addEventListener("close", () => dialog.open || Route.closePanel());
  // The content fills the dialog, so only a click on the backdrop has it as its target.
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

  return { show };
})();
