"use strict";

/**
 * The views, by the name in the address. Each has a `label` and a `place` in the navigation, and
 * `draw(params)`, which may be async. It may have `leave()`, and `isOffered()`, which by default
 * asks whether there is a crawl to show. One that has its own gets only the summary's heading, if
 * any, until it awaits `Main.figures()`. `isHome()` may decline to be the view that opens first.
 */
const Views = (() => {
  const all = new Map();
  const isOffered = (view) => (view.isOffered ? view.isOffered() : Data.summary !== null);

  return {
    add: (name, view) => all.set(name, { name, ...view }),
    offered: () => [...all.values()].filter(isOffered).sort((a, b) => a.place - b.place),
  };
})();
