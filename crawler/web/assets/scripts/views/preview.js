"use strict";

/** A page as a search result on a desktop, cut where the audit's pixel widths say. */
const Preview = (() => {
  const { h } = Dom;

  /** `cut` is how many characters fit, the whole text's width, and the room. */
  const fitted = (text, cut) => (cut ? `${[...text].slice(0, cut[0]).join("")} …` : text);
  const tooWide = (name, cut) =>
    cut && `The ${name} is cut off: it needs ${Format.number(cut[1])} pixels, and ${cut[2]} fit.`;

  function trail(url) {
    const [, origin, path] = /^(\w+:\/\/[^/]*)([^?]*)/.exec(url);
    return [origin, ...path.split("/").filter(Boolean).map(Format.address)].join(" › ");
  }

  function draw({ url, says, title, title_cut, description_cut, is_audited }) {
    const description = says.descriptions?.[0];
    const remarks = [
      title ? tooWide("title", title_cut) : "It has no title, so search engines make one up.",
      description
        ? tooWide("description", description_cut)
        : is_audited
          ? "It has no description, so search engines pick some of its text."
          : "Only a crawl with the audit reads descriptions.",
    ];
    return [
      h(
        "div.preview",
        {},
        h("p.label", {}, trail(url)),
        h("p.headline", { dir: "auto" }, fitted(title, title_cut) || "Untitled"),
        description && h("p", { dir: "auto" }, fitted(description, description_cut)),
      ),
      remarks.filter(Boolean).map((text) => h("p.remark", {}, text)),
    ];
  }

  return { draw };
})();
