"use strict";

/** What a publish would change, and publishing or downloading just that. */
(() => {
  const { h } = Dom;
  const { button, attempt } = Decisions;
  const POLL_MS = 1500;
  const KINDS = {
    added: { name: "Added", remark: "new to the sitemap" },
    removed: { name: "Removed", remark: "no longer in it" },
    changed: { name: "Changed", remark: "edited since" },
  };
  const HOOK =
    "This site’s on-publish command is still to run, as the app runs no commands. " +
    "The next scheduled run that passes the guard will run it, and so will sitecomb crawl.";

  let leave = () => {};

  const notice = (tone, ...content) => h(`div.notice${tone}`, {}, content);
  const bullets = (lines) =>
    h(
      "ul.reasons",
      {},
      lines.map((line) => h("li", {}, line)),
    );
  const day = (seconds) =>
    new Date(seconds * 1000).toLocaleDateString("en-GB", { dateStyle: "medium" });

  function figures({ listed, published, changes }) {
    const figure = (name, count, remark) =>
      h(
        "div.figure",
        {},
        h("span.name", {}, name),
        h("b", {}, Format.number(count)),
        h("span.remark", {}, remark),
      );
    const now = published ? `${Format.number(published)} published now` : "none published yet";
    return h(
      "div.figures",
      {},
      figure("In the sitemap", listed, now),
      Object.entries(KINDS).map(([kind, { name, remark }]) => figure(name, changes[kind], remark)),
    );
  }

  /** One kind of change, a page at a time. */
  function changeList(preview, kind, decided) {
    const list = h("ul.lines");
    const outlet = h("div.outlet");
    const more = button(".more", "", () => attempt(outlet, async () => (await extend())?.focus()), {
      hidden: "",
    });
    const struck = new Set(decided.struck);
    let after = 0;

    function line({ url, lastmod, reason }) {
      const pattern = Decisions.exactly(url);
      const [label, edit] = struck.has(pattern)
        ? ["Put back", "unstrike"]
        : ["Strike off", "strike"];
      const act = () => attempt(outlet, () => Decisions.save({ [edit]: [pattern] }));
      const isOffered = kind !== "removed" || struck.has(pattern);
      return Parts.line(
        Decisions.link(url),
        reason?.includes("--omit")
          ? "You struck it off"
          : (reason ?? (lastmod && `Dated ${day(lastmod)}`)),
        isOffered &&
          button(".plain", label, act, { "aria-label": `${label} ${Decisions.short(url)}` }),
      );
    }

    async function extend() {
      more.disabled = true;
      const { rows, next } = await Api.get("review/changes", {
        mark: preview.mark,
        kind,
        after,
      }).finally(() => (more.disabled = false));
      const start = list.children.length;
      after = next;
      list.append(...rows.map((row) => h("li", {}, line(row))));
      const left = preview.changes[kind] - list.children.length;
      more.textContent = `Show more (${Format.number(left)} left)`;
      more.hidden = left <= 0;
      return list.children[start]?.querySelector("a");
    }

    return extend().then(() => [h("div.changes", {}, list, more), outlet]);
  }

  function changesCard(preview, decided) {
    const kinds = Object.keys(KINDS).filter((kind) => preview.changes[kind] > 0);
    if (!kinds.length) return null;
    const body = h("div");
    const tabs = kinds.map((kind) =>
      button("", `${KINDS[kind].name} ${Format.number(preview.changes[kind])}`, () => {
        Route.keep({ kind });
        choose(kind);
      }),
    );
    function choose(kind) {
      tabs.forEach((tab, index) => (tab.ariaPressed = String(kinds[index] === kind)));
      Dom.fill(body, Dom.later("div", changeList(preview, kind, decided)));
    }
    choose([Route.current().params.kind, "removed", ...kinds].find((kind) => kinds.includes(kind)));
    return Parts.card("What would change", null, h("div.actions.kinds", {}, tabs), body);
  }

  function downloads({ mark, can_download }) {
    const link = (format, label) =>
      h("a.download", { href: Api.address("sitemap", { mark, format }), download: "" }, label);
    return can_download && [link("xml", "Download XML"), link("txt", "Download text")];
  }

  /** What a run that has ended has to say. */
  function report(result) {
    const warnings = result.warnings.length > 0 && bullets(result.warnings);
    if (!["published", "unchanged"].includes(result.outcome))
      return notice(
        ".bad",
        h("b", {}, "Nothing was published."),
        bullets(result.reasons),
        warnings,
      );
    const pages = Format.counted(result.listed, "page");
    const late = result.error_after_publish;
    return notice(
      late ? ".warn" : ".good",
      h(
        "b",
        {},
        result.outcome === "published" ? `Published ${pages}.` : "The files were right already.",
      ),
      late && h("p", {}, late),
      result.sitemap_url &&
        h("p", {}, "Search engines will look for it at ", Dom.outward(result.sitemap_url), "."),
      result.robots_line &&
        h("p", {}, "Add this line to robots.txt: ", Parts.code(result.robots_line)),
      warnings,
    );
  }

  async function draw() {
    const [top, middle, outlet] = [
      h("div.part"),
      h("div.part"),
      h("div.outlet", { role: "status" }),
    ];
    const [strikeCard, addCard] = [Decisions.strikeCard(), Decisions.addCard()];
    const root = h(
      "div.publish",
      { tabindex: -1 },
      top,
      middle,
      h("div.cards.two", {}, strikeCard.element, addCard.element),
    );
    const stop = new AbortController();
    let preview, decided, timer, doing, hasNews, latest;
    leave = () => (stop.abort(), clearTimeout(timer));

    /** A control that is drawn anew must not drop the keyboard's place to the top of the page. */
    function put(part, ...content) {
      const hadFocus = part.contains(document.activeElement);
      Dom.fill(part, content);
      if (hadFocus) root.focus({ preventScroll: true });
    }

    async function load() {
      const mine = (latest = {});
      const loaded = await Promise.all([Api.get("review"), Api.get("decisions")]);
      if (mine !== latest || stop.signal.aborted) return;
      const wasBusy = preview?.stage === "busy";
      [preview, decided] = loaded;
      clearTimeout(timer);
      if (preview.stage === "busy") timer = setTimeout(() => attempt(outlet, load), POLL_MS);
      else if (wasBusy) Main.forgetFigures();
      showTop();
      showDecisions();
      put(middle, preview.stage === "ready" && changesCard(preview, decided));
    }

    function showDecisions() {
      strikeCard.show(decided, preview.struck);
      addCard.show(decided);
    }

    async function run(label, work) {
      doing = label;
      Dom.fill(outlet);
      showTop();
      await attempt(outlet, work);
      doing = null;
      Main.forgetFigures();
      await attempt(outlet, load);
      showTop();
      if (hasNews && !stop.signal.aborted) await apply();
    }

    async function apply() {
      hasNews = Boolean(doing);
      if (doing || preview.stage === "busy") return;
      await run("Applying your changes. Only new addresses are fetched.", async () => {
        const result = await Api.post("review");
        if (["failed", "unfinished"].includes(result?.outcome))
          throw new Error(result.reasons.join("\n"));
      });
    }

    async function publish(force) {
      const { mark } = preview;
      let result;
      await run("Publishing…", async () => (result = await Api.post("publish", { mark, force })));
      if (result?.outcome === "held_back") confirm(result.reasons);
      else if (result) Dom.fill(outlet, report(result));
    }

    function confirm(reasons) {
      const keep = button(
        "",
        "Keep the published sitemap",
        () => (Dom.fill(outlet), showTop(), root.focus()),
      );
      showTop({ isAsking: true });
      Dom.fill(
        outlet,
        notice(
          ".bad",
          h("b", {}, "Held back. Nothing was published."),
          bullets(reasons),
          h(
            "p",
            {},
            "This often means that the site had a fault during the crawl. Go on only if you expect it.",
          ),
          h(
            "div.actions",
            {},
            keep,
            button("", "Publish anyway", () => publish(true)),
          ),
        ),
      );
      keep.focus();
    }

    function standing() {
      const { stage, reason, listed, objections, folder } = preview;
      const toCrawl = h("a.download", { href: "#crawl" }, "Go to the crawl");
      if (doing) return [h("p", {}, doing)];
      if (["busy", "unfinished", "stale"].includes(stage)) return [h("p", {}, reason), toCrawl];
      if (stage === "outdated")
        return [h("p", {}, reason), button(".primary", "Update the preview", apply)];
      const files = folder && [" The files are in ", Parts.code(folder), "."];
      if (stage === "published")
        return [h("p", {}, "The published sitemap is that of this crawl.", files)];
      if (!listed) return [h("p", {}, "No page can be listed, so there is no sitemap to publish.")];
      const where =
        folder &&
        h("p", {}, "Publishing writes just what you see here to ", Parts.code(folder), ".");
      const doubt = notice(
        ".warn",
        h("b", {}, "The guard would hold this back."),
        bullets(objections),
      );
      return [
        [where, objections.length > 0 && doubt],
        button(".primary", "Publish", () => publish(false)),
      ];
    }

    function showTop({ isAsking } = {}) {
      const [text, action] = isAsking ? [] : standing();
      const isCurrent = ["ready", "published"].includes(preview.stage);
      const buttons = !doing &&
        !isAsking &&
        (action || preview.can_download) && [action, downloads(preview)];
      root.classList.toggle("working", Boolean(doing));
      middle.inert = Boolean(doing);
      put(
        top,
        isCurrent && figures(preview),
        Parts.card(
          "Publish",
          preview.crawled_at > 0 && `Crawled ${Format.moment(preview.crawled_at)}`,
          h(
            "div.standing",
            {},
            outlet,
            text,
            preview.hook_is_due && notice(".warn", HOOK),
            buttons && h("div.actions", {}, buttons),
          ),
        ),
      );
    }

    await load();
    const onDecided = ({ detail }) => {
      decided = detail;
      showDecisions();
      apply();
    };
    addEventListener("decided", onDecided, { signal: stop.signal });
    return root;
  }

  Views.add("publish", {
    label: "Publish",
    place: 70,
    draw,
    leave: () => leave(),
    isOffered: () => Boolean(Data.summary),
  });
})();
