"use strict";

/**
 * The buttons of a URL's panel. An action has a `label` or `label(page)`, `run(page)` that gives a
 * message, and maybe `isOffered(page)`. The last two may be async.
 */
const ActionBar = (() => {
  const { h } = Dom;

  function draw(actions, page) {
    const buttons = h("div.actions");
    const outcome = h("p.outcome", { "aria-live": "polite" });
    const bar = h("div", { hidden: "" }, buttons, outcome);

    async function offer() {
      const answers = await Promise.all(actions.map((action) => action.isOffered?.(page) ?? true));
      const offered = actions.filter((_, n) => answers[n]);
      const button = (action) => {
        const label = typeof action.label === "function" ? action.label(page) : action.label;
        return h("button", { type: "button", onclick: () => telling(() => run(action)) }, label);
      };
      Dom.fill(buttons, offered.map(button));
      bar.hidden &&= offered.length === 0;
    }

    async function run(action) {
      Dom.fill(outcome, await action.run(page));
      await offer();
      buttons.firstChild?.focus();
    }

    async function telling(work) {
      if (bar.ariaBusy) return;
      bar.ariaBusy = "true";
      try {
        await work();
      } catch (error) {
        Dom.fill(outcome, h("span", { role: "alert" }, error.message));
        bar.hidden = false;
      }
      bar.ariaBusy = null;
    }

    telling(offer);
    return bar;
  }

  return { draw };
})();
