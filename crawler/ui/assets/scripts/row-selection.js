"use strict";

/** Selecting rows of the table, and the bar of `Urls.actions` for them. It outlasts filters. */
Urls.select = ({ found, onChange, onDone }) => {
  const { h } = Dom;
  const MOST = 10_000;
  const BATCH = 1000;
  const urls = new Set();
  let whole = null; // the answer of which every row is selected

  const count = h("b");
  const buttons = h("span.actions");
  const message = h("span.remark", { "aria-live": "polite" });
  const element = h("footer.selected", { hidden: "" }, count, buttons, message);

  function update(text = "") {
    const hadFocus = element.contains(document.activeElement);
    count.textContent = `${Format.counted(urls.size, "URL")} selected`;
    count.hidden = buttons.hidden = !urls.size;
    element.hidden = !urls.size && !text;
    message.textContent = text;
    if (hadFocus && !urls.size) element.parentNode.querySelector("[role=grid]").focus();
    onChange();
  }

  function clear(text) {
    urls.clear();
    whole = null;
    update(text);
  }

  function toggle({ url }) {
    if (urls.delete(url)) whole = null;
    else if (urls.size < MOST) urls.add(url);
    update();
  }

  async function add(first, last) {
    const source = found();
    const tooMany = `At most ${Format.number(MOST)} URLs can be selected. Narrow the filters.`;
    if (last - first >= MOST) return update(tooMany);
    const more = [];
    try {
      for (let start = first; start <= last; start += BATCH) {
        const rows = await source.rows(start, Math.min(BATCH, last + 1 - start));
        more.push(...rows.map(({ url }) => url).filter((url) => !urls.has(url)));
      }
    } catch (error) {
      return update(error.message);
    }
    if (urls.size + more.length > MOST) return update(tooMany);
    for (const url of more) urls.add(url);
    if (last - first + 1 === source.total) whole = source;
    update();
  }

  async function perform(run) {
    if (buttons.ariaBusy === "true") return;
    buttons.ariaBusy = "true";
    try {
      const outcome = await run([...urls]);
      if (outcome === false) return;
      clear(outcome);
      onDone();
    } catch (error) {
      update(error.message);
    } finally {
      buttons.ariaBusy = "false";
    }
  }

  async function copy(chosen) {
    await navigator.clipboard.writeText(chosen.join("\n"));
    return `Copied ${Format.counted(chosen.length, "address", "addresses")}.`;
  }

  const action = ({ label, run }) =>
    h("button", { type: "button", onclick: () => perform(run) }, label);
  Dom.fill(
    buttons,
    [...Urls.actions, { label: "Copy addresses", run: copy }].map(action),
    h("button.plain", { type: "button", onclick: () => clear() }, "Select none"),
  );

  const isAll = () => whole === found();
  const all = () => (isAll() ? clear() : add(0, found().total - 1));
  return { element, has: ({ url }) => urls.has(url), toggle, add, all, isAll };
};
