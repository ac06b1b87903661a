"use strict";

/** Starts the page, and shows the view and the URL that its address names. */
const Main = (() => {
  const { h } = Dom;
  const PATIENCE_MS = 250; // what comes sooner needs no word that it is loading
  const main = document.getElementById("view");
  let onScreen = null;
  let latest = null; // the drawing that counts, as the reader may move on during one
  let isLoading = false;
  let trouble = null; // why there is no summary

  const alert = (error) => h("p.notice", { role: "alert" }, error.message);
  const loading = (text) => h("p.loading", { role: "status" }, text);

  function drawNavigation() {
    const link = ({ name, label }) =>
      h("a", { href: `#${name}`, "aria-current": name === onScreen?.name && "page" }, label);
    const nav = document.querySelector(".masthead nav");
    const focused = nav.querySelector(":focus")?.hash;
    Dom.fill(nav, Views.offered().filter(({ label }) => label).map(link));
    [...nav.children].find(({ hash }) => hash === focused)?.focus();
  }

  /** Until the summary is there, only a view that the address names and that can do without. */
  function viewToShow() {
    const offered = Views.offered();
    const asked = location.hash && offered.find(({ name }) => name === Route.current().view);
    return asked || (isLoading ? null : offered[0]);
  }

  async function contentOf(view, params) {
    try {
      return await view?.draw(params);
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
    if (!view && isLoading) return put(loading("Reading the crawl. A large one takes a while."));

    const slow = setTimeout(() => latest === mine && put(loading("Loading…")), PATIENCE_MS);
    const content = await contentOf(view, params);
    clearTimeout(slow);
    if (latest !== mine) return;
    put(trouble && alert(trouble), content);
    const preventScroll = Scroll.restore();
    if (hadFocus) main.focus({ preventScroll: true });
    main.querySelector("details[open] > summary, [autofocus]")?.focus({ preventScroll });
  }

  async function show() {
    const { view, params } = Route.current();
    if (Route.shown !== Route.to(view, params)) await draw();
    try {
      await Detail.show(Data.summary ? Route.current().open : undefined);
    } catch (error) {
      main.prepend(alert(error));
    }
  }

  function entitle({ site, crawled_at, is_finished, version }) {
    const name = Format.address(site).replace(/^https?:\/\/|\/$/g, "");
    document.title = `${name} · Site audit`;
    document.getElementById("site").textContent = name;
    const kind = is_finished ? "Site audit" : "Unfinished crawl";
    document.getElementById("crawled").textContent = `${kind} · ${Format.moment(crawled_at)}`;
    document.getElementById("colophon").textContent = `Made with sitecomb ${version}`;
  }

  async function loadSummary() {
    try {
      [Data.summary, trouble] = [await SummarySource.load(), null];
    } catch (error) {
      [Data.summary, trouble] = [null, error];
    }
    if (Data.summary) entitle(Data.summary);
  }

  /** Loads the figures anew and draws the view again, as when a crawl has ended. */
  async function refresh() {
    await loadSummary();
    Route.shown = null;
    await show();
  }

  /** If the summary is slow, the views that need none are there meanwhile, and are left alone. */
  async function start() {
    isLoading = true;
    const slow = setTimeout(show, PATIENCE_MS);
    await loadSummary();
    clearTimeout(slow);
    isLoading = false;
    if (!onScreen || trouble) Route.shown = null;
    drawNavigation();
    await show();
  }

  addEventListener("hashchange", show);
  start();
  return { refresh };
})();
