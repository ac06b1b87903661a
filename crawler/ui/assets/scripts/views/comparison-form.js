"use strict";

/** Choosing the site to compare with, and saying where its pages have moved. */
const ComparisonForm = (() => {
  const { h } = Dom;
  const { code } = Parts;

  const alone = () =>
    Parts.card(
      "Compare with another site",
      "",
      h(
        "p",
        {},
        "See what a redesign or a move would lose before it goes live. ",
        h("a", { href: "/" }, "Add the other site"),
        ", such as a staging copy, and come back when it has been crawled.",
      ),
    );

  /** `end` stands at the end of its first line. */
  function draw(sites, { against, map = "" }, end) {
    const others = sites.filter(({ name }) => name !== Api.site);
    if (others.length === 0) return alone();
    const option = ({ name, is_comparable }) =>
      h(
        "option",
        { value: name, selected: name === against && "", disabled: !is_comparable && "" },
        is_comparable ? name : `${name} (no finished crawl)`,
      );
    const choice = h("select", { id: "against", required: "" }, others.map(option));
    const rules = h(
      "textarea",
      { id: "map", rows: 3, spellcheck: "false", placeholder: "/blog/=/news/", "aria-describedby": "map-help" },
      map,
    );

    function onsubmit(event) {
      event.preventDefault();
      const asked = { against: choice.value, map: rules.value.trim() };
      if (asked.against === against && asked.map === map) Main.redraw();
      else Route.go(Route.to("comparison", asked));
    }

    return h(
      "form.card.compare-with",
      { onsubmit },
      h(
        "div.actions",
        {},
        h("label", { for: "against" }, "Compare with"),
        [choice, h("button.primary", { type: "submit" }, "Compare"), end],
      ),
      h(
        "p.remark",
        {},
        `The other site counts as the old one, and ${Api.site} as the new. `,
        against && h("a", { href: Api.pageOf(against, Route.to("comparison", { against: Api.site })) }, "Swap them"),
      ),
      h(
        "details",
        { open: map !== "" && "" },
        h("summary", {}, "Pages have moved"),
        h("label", { for: "map" }, "Old path = new path, one rule a line"),
        rules,
        h(
          "p.remark",
          { id: "map-help" },
          ["A folder, as in ", code("/blog/=/news/"), ", or a regular expression, as in "],
          [code("re:^/p/(.+)=/shop/$1"), ". The first rule to match counts."],
        ),
      ),
    );
  }

  return { draw };
})();
