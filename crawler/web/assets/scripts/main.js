"use strict";

/** Starts the page, and shows the view and the row that its address names. */
(() => {
  const VIEWS = new Map(
    Object.entries({ overview: Overview, findings: Findings, urls: Urls, structure: Structure }),
  );
  const main = document.getElementById("view");

  async function show() {
    const address = location.hash;
    const { view, params, open } = Route.current();
    const name = VIEWS.has(view) ? view : "overview";
    if (name !== "overview" || open) await Data.loadUrls();
    if (address !== location.hash) return; // the reader has moved on meanwhile
    if (Route.shown !== Route.to(view, params)) {
      Route.shown = Route.to(view, params);
      const hadFocus = main.contains(document.activeElement);
      document.body.dataset.view = name;
      for (const link of document.querySelectorAll(".masthead nav a")) {
        link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
      }
      Dom.fill(main, VIEWS.get(name).draw(params));
      scrollTo(0, 0);
      if (hadFocus) main.focus({ preventScroll: true });
      main.querySelector("details[open] > summary")?.focus();
    }
    Detail.show(open);
  }

  function fail(error) {
    Route.shown = null;
    Dom.fill(main, Dom.h("p.notice", { role: "alert" }, error.message));
  }

  function offerThemes() {
    const button = document.getElementById("theme");
    const system = matchMedia("(prefers-color-scheme: dark)");
    const use = (isDark) => {
      document.documentElement.dataset.theme = isDark ? "dark" : "light";
      button.ariaPressed = String(isDark);
    };
    use(system.matches);
    system.addEventListener("change", () => use(system.matches));
    button.addEventListener("click", () => use(button.ariaPressed !== "true"));
  }

  function offerComparison() {
    VIEWS.set("comparison", Comparison);
    const link = Dom.h("a", { href: "#comparison" }, "Comparison");
    document.querySelector(".masthead nav").prepend(link);
    if (!location.hash) history.replaceState(null, "", link.hash);
  }

  async function start() {
    await Data.loadSummary();
    const { site, crawled_at, is_finished, version } = Data.summary;
    const name = Format.address(site).replace(/^https?:\/\/|\/$/g, "");
    document.title = `${name} · Site audit`;
    document.getElementById("site").textContent = name;
    const kind = is_finished ? "Site audit" : "Unfinished crawl";
    document.getElementById("crawled").textContent = `${kind} · ${Format.moment(crawled_at)}`;
    document.getElementById("colophon").textContent = `Made with sitecomb ${version}`;
    if (Data.summary.comparison) offerComparison();
    addEventListener("hashchange", () => show().catch(fail));
    await show();
    await Data.loadUrls();
  }

  offerThemes();
  start().catch(fail);
})();
