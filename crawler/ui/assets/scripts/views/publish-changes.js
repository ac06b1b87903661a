"use strict";

/** How the crawl differs from the published sitemap: the figures, and the pages behind them. */
const PublishChanges = (() => {
  const { h } = Dom;
  const { button, attempt } = Decisions;
  const KINDS = {
    added: { name: "Added", remark: "new to the sitemap" },
    removed: { name: "Removed", remark: "no longer in it" },
    changed: { name: "Changed", remark: "edited since it was published" },
  };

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
    const ofKinds = Object.entries(KINDS).map(([kind, { name, remark }]) =>
      figure(name, changes[kind], remark),
    );
    return h("div.figures", {}, figure("In the sitemap", listed, now), ofKinds);
  }

  /** It is not applied at once, so that the reader can go on down the list. */
  function strikeButton(url, struck, outlet) {
    const pattern = Decisions.exactly(url);
    async function toggle() {
      await Decisions.save(
        { [struck.has(pattern) ? "unstrike" : "strike"]: [pattern] },
        { waits: true },
      );
      if (!struck.delete(pattern)) struck.add(pattern);
      entitle();
    }
    function entitle() {
      element.textContent = struck.has(pattern) ? "Put back" : "Strike off";
      element.ariaLabel = `${element.textContent} ${Decisions.short(url)}`;
      element.classList.toggle("struck", struck.has(pattern));
    }
    const element = button(".plain", "", () => attempt(outlet, toggle));
    entitle();
    return element;
  }

  /** One kind of change, a page at a time. */
  async function pagedList({ mark, changes }, kind, struck) {
    const [list, outlet] = [h("ul.lines"), h("div.outlet")];
    const more = button(".more", "", () => attempt(outlet, async () => (await extend())?.focus()));
    let after = 0;

    function line({ url, lastmod, reason }) {
      const why = reason?.includes("struck off by") ? "Struck off" : reason;
      const canStrike = kind !== "removed" || struck.has(Decisions.exactly(url));
      const remark = why ?? (lastmod && `Dated ${day(lastmod)}`);
      return h(
        "li",
        {},
        Parts.line(Decisions.link(url), remark, canStrike && strikeButton(url, struck, outlet)),
      );
    }

    async function extend() {
      const start = list.children.length;
      const { rows, next } = await Api.get("review/changes", { mark, kind, after });
      if (start !== list.children.length) return null; // a second click has got them
      after = next;
      list.append(...rows.map(line));
      const left = changes[kind] - list.children.length;
      more.textContent = `Show more (${Format.number(left)} left)`;
      more.hidden = left <= 0;
      return list.children[start]?.querySelector("a");
    }

    await extend();
    return [h("div.change-list", {}, list, more), outlet];
  }

  function card(preview, decided) {
    const kinds = Object.keys(KINDS).filter((kind) => preview.changes[kind] > 0);
    if (!kinds.length) return null;
    const [body, struck] = [h("div"), new Set(decided.struck)];
    const tabs = kinds.map((kind) =>
      button("", `${KINDS[kind].name} ${Format.number(preview.changes[kind])}`, () => {
        Route.keep({ kind });
        choose(kind);
      }),
    );
    function choose(kind) {
      tabs.forEach((tab, index) => (tab.ariaPressed = String(kinds[index] === kind)));
      Dom.fill(body, Dom.later("div", pagedList(preview, kind, struck)));
    }
    choose([Route.current().params.kind, "removed", ...kinds].find((kind) => kinds.includes(kind)));
    return Parts.card("What would change", null, h("div.actions.kinds", {}, tabs), body);
  }

  return { figures, card };
})();
