"use strict";

/**
 * Where the reader is. The address holds what is worth sharing: the view, its filters, what is
 * expanded and the URL whose panel is open. Each step of the history also has a private memory.
 */
const Route = (() => {
  const STORED = "sitecomb-places";
  const MOST_MEMORIES = 100;
  const PAUSE_MS = 300; // browsers refuse an address that changes at each scroll event

  const memories = new Map(storedMemories());
  /** `key` names its memory, and `panels` counts the steps back to the view with no panel. */
  let step = history.state ?? newStep();
  let hash = location.hash; // ahead of the browser's during a pause
  let pause = null;
  let isClosing = false;

  function newStep() {
    return { key: Math.random().toString(36).slice(2), panels: 0 };
  }

  function storedMemories() {
    try {
      return JSON.parse(sessionStorage.getItem(STORED));
    } catch {
      return null; // the browser allows no storage
    }
  }

  function storeMemories() {
    try {
      sessionStorage.setItem(STORED, JSON.stringify([...memories].slice(-MOST_MEMORIES)));
    } catch {
      // Then they last until a reload.
    }
  }

  function parse(address) {
    const [, view, search] = /^#?([^?]*)\??(.*)$/s.exec(address);
    const { open, ...params } = Object.fromEntries(new URLSearchParams(search));
    return { view: view || "overview", params, open };
  }

  const current = () => parse(hash);

  function to(view, params = {}) {
    const given = Object.entries(params).filter(([, value]) => (value ?? "") !== "");
    return `#${view}${given.length ? "?" : ""}${String(new URLSearchParams(given)).replaceAll("%2F", "/")}`;
  }

  const withPanel = (open) => to(current().view, { ...current().params, open });

  function toUrl(url) {
    const own = `${Data.summary?.origin}/`;
    return withPanel(url.startsWith(own) ? url.slice(own.length - 1) : url);
  }

  function write() {
    clearTimeout(pause);
    pause = null;
    if (hash !== location.hash || !history.state) history.replaceState(step, "", hash || undefined);
  }

  /** Changes the address, with no step in the history and no drawing. */
  function replace(address) {
    hash = address;
    if (pause) return;
    write();
    pause = setTimeout(write, PAUSE_MS);
  }

  function go(address) {
    write();
    location.assign(address);
  }

  /** Records all the parameters after a change that the view has already made. */
  function note(params) {
    const { view, open } = current();
    Route.shown &&= to(view, params);
    replace(to(view, { ...params, open }));
  }

  /** As `note`, for only the parameters that have changed. */
  const keep = (changes) => note({ ...current().params, ...changes });

  /** Opens a `details` element if the address names `key`, and keeps the address up to date. */
  function expanding(details, key) {
    const name = String(key).replace(/[% ]/g, encodeURIComponent);
    const names = () => current().params.expand?.split(" ") ?? [];
    const isNamed = () => names().includes(name);
    const view = current().view;
    const isOpenAnyway = details.open && !isNamed();
    details.open ||= isNamed();
    details.addEventListener("toggle", () => {
      if (isOpenAnyway || view !== current().view || details.open === isNamed()) return;
      const others = names().filter((each) => each !== name);
      keep({ expand: [...others, ...(details.open ? [name] : [])].join(" ") });
    });
    return details;
  }

  /** What a view sets here is there again after Back or a reload. It must be fit for JSON. */
  function memory() {
    if (!memories.has(step.key)) memories.set(step.key, {});
    return memories.get(step.key);
  }

  /** Undoes the steps that the panel took, so that Back then leads to the view before. */
  function closePanel() {
    if (isClosing || !current().open) return;
    isClosing = step.panels > 0;
    if (isClosing) history.go(-step.panels);
    else replace(withPanel());
  }

  function onStep() {
    const [from, next] = [current(), parse(location.hash)];
    const isPanel = next.open && next.view === from.view;
    if (history.state) step = history.state;
    else if (location.hash !== hash)
      step = isPanel ? { ...step, panels: step.panels + 1 } : newStep();
    hash = location.hash;
    if (isClosing) hash = withPanel();
    isClosing = false;
    write();
  }

  /** A link to a panel has the address of when it was drawn, and the reader may have gone on. */
  function onClick(event) {
    write();
    const link = event.target.closest?.("a[href^='#']");
    const { view, open } = parse(link?.getAttribute("href") ?? "");
    if (open && view === current().view) link.setAttribute("href", withPanel(open));
  }

  history.scrollRestoration = "manual";
  write();
  addEventListener("popstate", onStep);
  addEventListener("click", onClick, { capture: true });
  addEventListener("pagehide", storeMemories);

  const Route = {
    /** The address of the view that is on screen, without its panel. */
    shown: null,
    current,
    to,
    toUrl,
    go,
    replace,
    note,
    keep,
    expanding,
    memory,
    closePanel,
  };
  return Route;
})();
