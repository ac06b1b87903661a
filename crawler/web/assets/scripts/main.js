"use strict";

/** Starts the page, and shows the view and the URL that its address names. */
const Main = (() => {
  const { h } = Dom;
  const PATIENCE_MS = 250; // what comes sooner needs no word that it is loading
  const main = document.getElementById("view");
  let onScreen = null;
  let latest = null; // the drawing that counts, as the reader may move on during one
  let figuresLoaded = null; // a promise, once a view has needed them
  let trouble = null; // why there is no summary

  const alert = (error) => h("p.notice", { role: "alert" }, error.message);
  const loading = () => h("p.loading", { role: "status" }, "Loading. A large site takes a while.");

  function drawNavigation() {
    const link = ({ name, label }) =>
      h("a", { href: `#${name}`, "aria-current": name === onScreen?.name && "page" }, label);
    const nav = document.querySelector(".masthead nav");
    const focused = nav.querySelector(":focus")?.hash;
    Dom.fill(
      nav,
      Views.offered()
        .filter(({ label }) => label)
        .map(link),
    );
    [...nav.children].find(({ hash }) => hash === focused)?.focus();
  }

  function viewToShow() {
    const offered = Views.offered();
    const asked = location.hash && offered.find(({ name }) => name === Route.current().view);
    return asked || offered.find((view) => view.isHome?.() !== false) || offered[0];
  }

  /** Completes `Data.summary`. In the app that may take an audit, so not every view waits for it. */
  function figures() {
    figuresLoaded ??= SummarySource.load().then(take, (error) => {
      figuresLoaded = null;
      throw error;
    });
    return figuresLoaded;
  }

  async function contentOf(view, params) {
    try {
      if (view && !view.isOffered) await figures();
      else if (!Data.summary?.is_finished) figuresLoaded = null; // the crawl goes on meanwhile
      return view === onScreen ? await view?.draw(params) : null;
    } catch (error) {
      return alert(error);
    }
  }

  async function draw() {
    const mine = (latest = {});
    const view = viewToShow();
    if (view && !location.hash) Route.replace(`#${view.name}`);
    const { view: asked, params } = Route.current();
    const hadFocus = main.contains(document.activeElement);
    const put = (...content) => {
      document.body.dataset.view = view?.name ?? "";
      Dom.fill(main, content);
    };
    onScreen?.leave?.();
    onScreen = view;
    Route.shown = Route.to(asked, params);
    Scroll.forget();
    drawNavigation();

    const slow = setTimeout(() => latest === mine && put(loading()), PATIENCE_MS);
    const content = await contentOf(view, params);
    clearTimeout(slow);
    if (latest !== mine) return;
    const focused = document.activeElement; // a view may keep its controls from drawing to drawing
    put(trouble && alert(trouble), content);
    const preventScroll = Scroll.restore();
    if (main.contains(focused)) focused.focus({ preventScroll: true });
    else if (hadFocus) main.focus({ preventScroll: true });
    main.querySelector("details[open] > summary, [autofocus]")?.focus({ preventScroll });
  }

  async function show() {
    const { view, params } = Route.current();
    if (Route.shown !== Route.to(view, params)) await draw();
    try {
      await Detail.show(Route.current().open);
    } catch (error) {
      main.prepend(alert(error));
    }
  }

  function entitle({ site, crawled_at, is_finished, version }) {
    const name = Format.address(site).replace(/^https?:\/\/|\/$/g, "");
    document.title = `${name} · Site audit`;
    document.getElementById("site").textContent = name;
    const kind = is_finished ? "Site audit" : "Unfinished";
    document.getElementById("crawled").textContent = `${kind} · ${Format.moment(crawled_at)}`;
    document.getElementById("colophon").textContent = `Made with sitecomb ${version}`;
  }

  function take(summary) {
    Data.summary = summary && { ...Data.summary, ...summary };
    if (summary) entitle(summary);
  }

  function redraw() {
    Route.shown = null;
    return show();
  }

  /** Loads the figures anew and draws the view again, as when a crawl has ended. */
  async function refresh() {
    try {
      take(await SummarySource.heading());
      trouble = null;
    } catch (error) {
      take(null);
      trouble = error;
    }
    figuresLoaded = null;
    await redraw();
  }

  Dom.fill(main);
  setTimeout(() => latest || Dom.fill(main, loading()), PATIENCE_MS);
  addEventListener("hashchange", () => latest && show());
  refresh();
  return { refresh, redraw, figures, forgetFigures: () => (figuresLoaded = null) };
})();
