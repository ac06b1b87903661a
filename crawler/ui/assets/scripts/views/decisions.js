"use strict";

/** Striking pages off and adding them: two cards, and the buttons in the table and the panel. */
const Decisions = (() => {
  const { h } = Dom;
  const BATCH = 400; // of the longest addresses, so many fit in a request
  const NEXT_STEP = "It takes effect when you publish, and in scheduled runs.";

  /** The pattern for this page and no other. */
  const exactly = (url) => url.replaceAll("*", "%2A");
  const isOnePage = (pattern) => /^https?:\/\/[^*]*$/i.test(pattern);
  const isOwn = (url) => url.startsWith(Data.summary?.site);
  const short = (url) => Format.address(isOwn(url) ? url.slice(Data.summary.origin.length) : url);
  const link = (url) => h("a", { href: Route.toUrl(url) }, short(url));

  /** Unless it `waits`, the Publish view applies it to the crawl, if that view is on screen. */
  async function save(edit, { waits = false } = {}) {
    const [[kind, items]] = Object.entries(edit);
    const size = JSON.stringify(items).length < 500_000 ? items.length : BATCH;
    let decided;
    for (let at = 0; at < items.length; at += size)
      decided = await Api.post("decisions", { [kind]: items.slice(at, at + size) });
    dispatchEvent(new CustomEvent("decided", { detail: { decided, waits } }));
  }

  /** Runs `work`, and says in `outlet` why it failed, if it did. */
  async function attempt(outlet, work) {
    try {
      await work();
    } catch (error) {
      Dom.fill(outlet, h("p.notice.bad", { role: "alert" }, error.message));
    }
  }

  const button = (selector, label, onclick, more) =>
    h(`button${selector}`, { type: "button", onclick, ...more }, label);

  function strikeCard() {
    const input = h("input", {
      id: "strike",
      required: "",
      autocomplete: "off",
      spellcheck: "false",
    });
    const outlet = h("div.outlet", { "aria-live": "polite" });
    const list = h("div");
    input.addEventListener("input", () => Dom.fill(outlet));

    const decide = (edit, message) =>
      attempt(outlet, async () => {
        await save(edit);
        Dom.fill(outlet, h("p.remark", {}, message));
        if (edit.strike) input.value = "";
        input.focus({ preventScroll: true });
      });

    async function look() {
      const typed = input.value;
      Dom.fill(outlet, h("p.remark", {}, "Counting…"));
      const { pattern, count, examples } = await Api.get("review/matches", { pattern: typed });
      if (typed !== input.value) return;
      const pages = Format.counted(count, "page");
      const strike = () => decide({ strike: [pattern] }, `Struck off ${short(pattern)}.`);
      Dom.fill(
        outlet,
        h(
          "div.matches",
          {},
          h(
            "p",
            {},
            h("b", {}, count ? `It matches ${pages}` : "It matches no page"),
            " in the sitemap.",
          ),
          h(
            "ul",
            {},
            examples.map((url) => h("li", {}, link(url))),
          ),
          count > examples.length &&
            h("p.remark", {}, `and ${Format.number(count - examples.length)} more`),
          h(
            "div.actions",
            {},
            button("", count ? `Strike off ${pages}` : "Save it anyway", strike),
          ),
        ),
      );
    }

    function show({ struck }, counts = {}) {
      const line = (pattern) => {
        const name = short(pattern);
        const matched = pattern in counts ? ` · ${Format.counted(counts[pattern], "page")}` : "";
        const undo = () => decide({ unstrike: [pattern] }, `Put back ${name}.`);
        return Parts.line(
          isOnePage(pattern) ? link(pattern) : Parts.code(pattern),
          isOnePage(pattern) ? "This page only" : `Pattern${matched}`,
          button(".plain", "Put back", undo, { "aria-label": `Put back ${name}` }),
        );
      };
      Dom.fill(list, struck.length > 0 && Parts.paged(struck.toReversed(), line));
    }

    const onsubmit = (event) => (event.preventDefault(), attempt(outlet, look));
    const form = h(
      "form.decide",
      { onsubmit },
      h("label", { for: "strike" }, "Address or pattern"),
      h("div.actions", {}, input, h("button", {}, "Show matches")),
      h(
        "p.remark",
        {},
        [
          "A full address means that page alone. ",
          Parts.code("/tag/"),
          " means all that start so, and ",
        ],
        [Parts.code("*?sort="), " all with that parameter. Their links are still followed."],
      ),
    );
    return { element: Parts.card("Strike off", null, form, outlet, list), show };
  }

  function addCard() {
    const input = h("textarea", { id: "add", rows: 3, required: "", spellcheck: "false" });
    const outlet = h("div.outlet", { "aria-live": "polite" });
    const list = h("div");

    const decide = (edit, message) =>
      attempt(outlet, async () => {
        await save(edit);
        Dom.fill(outlet, h("p.remark", {}, message));
        if (edit.add) input.value = "";
        input.focus({ preventScroll: true });
      });

    function onsubmit(event) {
      event.preventDefault();
      const add = input.value.split("\n").filter((line) => line.trim());
      if (add.length)
        decide({ add }, `Added ${Format.counted(add.length, "address", "addresses")}.`);
    }

    function line({ address, verdict, reason }) {
      const name = short(address);
      const undo = () => decide({ unadd: [address] }, `Removed ${name}.`);
      const fate = verdict === "listed" ? "In the sitemap" : `Left out: ${reason}`;
      return Parts.line(
        isOwn(address) ? link(address) : name,
        verdict ? [Parts.dot(verdict === "listed" ? "good" : "warn"), fate] : "Not checked yet",
        button(".plain", "Remove", undo, { "aria-label": `Remove ${name}` }),
      );
    }

    const form = h(
      "form.decide",
      { onsubmit },
      h("label", { for: "add" }, "Addresses that no link leads to, one a line"),
      input,
      h("div.actions", {}, h("button", {}, "Add")),
      h("p.remark", {}, "Each is checked like any other page, and its links are followed."),
    );
    const show = ({ added }) =>
      Dom.fill(list, added.length > 0 && Parts.paged(added.toReversed(), line));
    return { element: Parts.card("Add pages", null, form, outlet, list), show };
  }

  Urls.actions.push({
    label: "Strike off",
    async run(urls) {
      const own = urls.filter(isOwn);
      if (!own.length) throw new Error("Other sites’ pages are never in the sitemap.");
      await save({ strike: own.map(exactly) });
      return `Struck off ${Format.counted(own.length, "page")}. ${NEXT_STEP}`;
    },
  });

  const isStruck = async ({ url }) => (await Api.get("decisions")).struck.includes(exactly(url));
  Detail.actions.push(
    {
      label: "Strike off",
      isOffered: async (page) => page.verdict === "listed" && !(await isStruck(page)),
      run: ({ url }) => save({ strike: [exactly(url)] }).then(() => `Struck off. ${NEXT_STEP}`),
    },
    {
      label: "Put back",
      isOffered: async (page) => isOwn(page.url) && (await isStruck(page)),
      run: ({ url }) => save({ unstrike: [exactly(url)] }).then(() => `Put back. ${NEXT_STEP}`),
    },
  );

  return { strikeCard, addCard, save, attempt, button, exactly, link, short };
})();
