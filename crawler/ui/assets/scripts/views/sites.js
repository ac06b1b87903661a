"use strict";

/** The first screen: how each site stands. It keeps itself up to date while it is in sight. */
(() => {
  const { h, svg } = Dom;
  const { number, counted } = Format;
  const PAUSE_MS = 3000;
  const SHOWN_ALERTS = 3;
  const OUTCOMES = {
    published: ["good", "Published"],
    unchanged: ["good", "Up to date"],
    dry_run: ["info", "Crawled, not published"],
    held_back: ["warn", "Held back: the old sitemap stays"],
    rolled_back: ["warn", "Rolled back"],
    unfinished: ["quiet", "Paused"],
    interrupted: ["warn", "Interrupted"],
    failed: ["bad", "Failed"],
  };
  const UNITS = { day: 86400, hour: 3600, minute: 60 };
  const relative = new Intl.RelativeTimeFormat("en");
  let visit = null; // aborted when the reader leaves

  function ago(at) {
    const seconds = Date.now() / 1000 - at;
    const [unit, size] = Object.entries(UNITS).find(([, each]) => seconds >= each) ?? [];
    return unit ? relative.format(-Math.floor(seconds / size), unit) : "just now";
  }

  const wordsOf = ({ outcome }) => OUTCOMES[outcome] ?? ["quiet", outcome];

  /** Its tone, its words, and the view that says more. */
  function standing(site, run) {
    if (site.is_running) return ["info.busy", "Crawling now", "#crawl"];
    if (site.error) return ["bad", "Cannot run", "#settings"];
    if (!run) return ["quiet", "Not crawled yet", "#crawl"];
    if (run.outcome === "dry_run" && site.listed === null)
      return ["info", "Not published yet", "#publish"];
    const [tone, words] = wordsOf(run);
    if (["dry_run", "held_back"].includes(run.outcome)) return [tone, words, "#publish"];
    return [tone, words, tone === "good" || run.outcome === "rolled_back" ? "#changes" : "#crawl"];
  }

  /** A change of under a twentieth does not fill the height, so that a steady site looks it. */
  function trend(counts) {
    if (counts.length < 2) return h("span.spark");
    const [least, most] = [Math.min(...counts), Math.max(...counts)];
    const span = Math.max(1, most - least, most / 20);
    const y = (count) => 50 - (90 * (count - (least + most) / 2)) / span;
    const points = counts.map((count, n) => `${(100 * n) / (counts.length - 1)},${y(count)}`);
    const words = `From ${number(counts[0])} to ${counted(counts.at(-1), "URL")} in ${counts.length} runs`;
    return svg(
      "svg.spark.good",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" },
      svg("title", {}, words),
      svg("polyline", { points: points.join(" ") }),
    );
  }

  function size({ listed, found }) {
    const count = listed ?? found;
    if (count === null) return h("div.size");
    const words = listed === null ? "found" : "in the sitemap";
    return h("div.size", {}, h("b", {}, number(count)), " ", h("span.remark", {}, words));
  }

  /** Its links to settings lead to that site's. */
  function reworded(message, name) {
    const words = h("span", {}, CrawlWords.of(message));
    for (const link of words.querySelectorAll("a")) link.href = Api.pageOf(name, link.hash);
    return words;
  }

  /** A dry run mends nothing, so the trouble of the run before it is still told. */
  function troubles(site) {
    const { name, error, alerts, last_run: last, later_crawl: later } = site;
    const item = (tone, label, text) => h("li", {}, Parts.tag(tone, label), h("span", {}, text));
    const toChanges = (text) => h("a", { href: Api.pageOf(name, "#changes") }, text);
    const reasons = (run, label) =>
      run?.reasons.length > 0 && item(wordsOf(run)[0], label, reworded(run.reasons.join(" "), name));
    const isOther = later?.outcome !== last?.outcome || !later?.reasons.length;
    const more = alerts.length - SHOWN_ALERTS;
    return [
      error && item("bad", "Error", error),
      site.is_overdue &&
        item("warn", "Overdue", `Its last full run was ${ago(last.at)}. Is its nightly job set up?`),
      !site.is_running && [reasons(later, "Why"), isOther && reasons(last, later ? "Run before" : "Why")],
      alerts.slice(0, SHOWN_ALERTS).map((text) => item("bad", "Alert", toChanges(text))),
      more > 0 && item("bad", "Alert", toChanges(`and ${number(more)} more`)),
    ];
  }

  function cells(site) {
    const run = site.later_crawl ?? site.last_run;
    const [tone, words, view] = standing(site, run);
    const address = Format.address(site.site ?? "").replace(/^https:\/\/|\/$/g, "");
    const href = Api.pageOf(site.name, site.is_running ? "#crawl" : "");
    return [
      h(
        "div.who",
        {},
        h("a", { href }, site.name),
        address !== site.name && h("span.remark", {}, address),
      ),
      h(
        "div.standing",
        {},
        h("a", { href: Api.pageOf(site.name, view) }, Parts.dot(tone), words),
        run && !site.is_running && h("span.remark", { title: Format.moment(run.at) }, ago(run.at)),
      ),
      trend(site.trend),
      size(site),
      h("ul.troubles", {}, troubles(site)),
    ];
  }

  /** Only a row that differs is drawn anew, so that focus and selected text stay. */
  function update(list, sites) {
    const rows = sites.map((site) => h("li.site", { "data-name": site.name }, cells(site)));
    const old = new Map([...list.children].map((row) => [row.dataset.name, row]));
    for (const row of old.values())
      if (!sites.some(({ name }) => name === row.dataset.name)) row.remove();
    rows.forEach((row, place) => {
      const before = old.get(row.dataset.name);
      if (!before) return list.insertBefore(row, list.children[place] ?? null);
      if (before.isEqualNode(row)) return;
      const focused = [...before.querySelectorAll("a")].indexOf(document.activeElement);
      before.replaceWith(row);
      row.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
    });
  }

  function tally(sites) {
    const hasEndedBadly = ({ later_crawl, last_run }) =>
      ["warn", "bad"].includes(wordsOf(later_crawl ?? last_run ?? {})[0]);
    const isTroubled = (site) => hasEndedBadly(site) || troubles(site).flat().some(Boolean);
    const troubled = sites.filter(isTroubled).length;
    const needs = `${number(troubled)} ${troubled === 1 ? "needs" : "need"} a look`;
    return [counted(sites.length, "site"), troubled && needs].filter(Boolean).join(" · ");
  }

  function fromTerminal(folder) {
    const config = `"${folder}${folder.includes("\\") ? "\\" : "/"}shop.toml"`;
    return h(
      "details.from-terminal",
      {},
      h("summary", {}, "Already crawl a site from a terminal?"),
      h("p", {}, "Give it a config here, with the same address and the folder that its sitemap went to. Its history comes with it:"),
      h("p", {}, Parts.code(`sitecomb init https://example.com --out FOLDER --config ${config}`)),
      h(
        "p",
        {},
        ["Add your other flags to that file as keys, above all ", Parts.code("state")],
        [" and ", Parts.code("name"), ". If you have configs already, open their folder with "],
        [Parts.code("sitecomb ui FOLDER"), "."],
      ),
    );
  }

  async function keepUp(signal, show, notice) {
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      if (document.hidden || signal.aborted) continue;
      try {
        show((await Api.get("/sites", {}, signal)).sites);
        notice.hidden = true;
      } catch (error) {
        Object.assign(notice, { hidden: false, textContent: error.message });
      }
    }
  }

  async function draw() {
    const { signal } = (visit = new AbortController());
    const { folder, sites } = await Api.get("/sites");
    const [list, aside] = [h("ul.sites"), h("span")];
    const card = Parts.card("Your sites", aside, list);
    const notice = h("p.notice.bad", { role: "alert", hidden: "" });

    function show(latest) {
      card.hidden = latest.length === 0;
      aside.textContent = tally(latest);
      update(list, latest);
    }

    show(sites);
    keepUp(signal, show, notice);
    const top = sites.length ? Start.form() : await Start.welcome();
    return [top, notice, card, fromTerminal(folder)];
  }

  Views.add("sites", {
    place: 1,
    isOffered: () => Api.site === null,
    draw,
    leave: () => visit?.abort(),
  });
})();
