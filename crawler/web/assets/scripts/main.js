"use strict";

/** Starts the page, and shows the view and the URL that its address names. */
const Main = (() => {
  const main = document.getElementById("view");
  let onScreen = null;

  async function show() {
    const address = location.hash;
    const { view: asked, params, open } = Route.current();
    const offered = Views.offered();
    const view = offered.find(({ name }) => name === asked) ?? offered[0];
    if (Route.shown !== Route.to(asked, params)) {
      onScreen?.leave?.();
      onScreen = view;
      const content = await view.draw(params);
      if (address !== location.hash) return; // the reader has moved on meanwhile
      Route.shown = Route.to(asked, params);
      const hadFocus = main.contains(document.activeElement);
      document.body.dataset.view = view.name;
      const link = ({ name, label }) =>
        Dom.h("a", { href: `#${name}`, "aria-current": name === view.name && "page" }, label);
      const links = offered.filter(({ label }) => label).map(link);
      Dom.fill(document.querySelector(".masthead nav"), links);
      Dom.fill(main, content);
      scrollTo(0, 0);
      if (hadFocus) main.focus({ preventScroll: true });
      main.querySelector("details[open] > summary, [autofocus]")?.focus();
    }
    if (open) await Data.loadUrls();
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

  function entitle({ site, crawled_at, is_finished, version }) {
    const name = Format.address(site).replace(/^https?:\/\/|\/$/g, "");
    document.title = `${name} · Site audit`;
    document.getElementById("site").textContent = name;
    const kind = is_finished ? "Site audit" : "Unfinished crawl";
    document.getElementById("crawled").textContent = `${kind} · ${Format.moment(crawled_at)}`;
    document.getElementById("colophon").textContent = `Made with sitecomb ${version}`;
  }

  /** Loads the figures anew and draws the view again, as when a crawl has ended. */
  async function refresh() {
    Data.summary = await SummarySource.load();
    if (Data.summary) entitle(Data.summary);
    if (!location.hash) history.replaceState(null, "", `#${Views.offered()[0].name}`);
    Route.shown = null;
    await show();
  }

  offerThemes();
  addEventListener("hashchange", () => show().catch(fail));
  refresh().catch(fail);
  return { refresh: () => refresh().catch(fail) };
})();
