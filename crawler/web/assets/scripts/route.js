"use strict";

/** The address holds the view, its filters and the open row, so Back and bookmarks work. */
const Route = (() => {
  function current() {
    const [view, search] = location.hash.slice(1).split("?");
    const { open, ...params } = Object.fromEntries(new URLSearchParams(search));
    return { view: view || "overview", params, open };
  }

  function to(view, params = {}) {
    const given = Object.entries(params).filter(([, value]) => value !== "" && value !== undefined);
    return `#${view}${given.length ? "?" : ""}${String(new URLSearchParams(given)).replaceAll("%2F", "/")}`;
  }

  const Route = {
    /** The address of the view that is on screen, without the open row. */
    shown: null,
    current,
    to,
    toUrl(url) {
      const own = `${Data.summary?.origin}/`;
      const open = url.startsWith(own) ? url.slice(own.length - 1) : url;
      return to(current().view, { ...current().params, open });
    },
    toRow: (row) => to(current().view, { ...current().params, open: Data.urls.path[row] }),

    /** Records a change that the view has already made, and that no row is open. */
    note(params) {
      Route.shown = to(current().view, params);
      location.replace(Route.shown);
    },
  };
  return Route;
})();
