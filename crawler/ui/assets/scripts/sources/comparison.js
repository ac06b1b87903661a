"use strict";

/** A comparison with another of the folder's sites, which the server makes when it is asked. */
const ComparisonSource = (() => {
  const { h } = Dom;

  const tidied = (rule) => rule.trim().replace(/\s+=\s+/, "=");

  async function load({ against, map = "" }, signal) {
    const rules = map.split("\n").map(tidied).filter(Boolean);
    while (!signal.aborted) {
      const answer = await Api.post("comparison", { against, map: rules });
      if (answer.content) return answer;
    }
    throw signal.reason;
  }

  async function show(cards, params, signal) {
    const { sites } = await Api.get("/sites");
    const downloads = h("span.saves");
    const form = ComparisonForm.draw(sites, params, downloads);
    if (!params.against) return form;
    const loaded = load(params, signal).then(({ id, content }) => {
      Dom.fill(downloads, Downloads.buttons("comparison", { id }));
      return cards(content);
    });
    const results = Dom.later("div.compared", loaded);
    const words = `Comparing with ${params.against}. 100,000 pages take about half a minute.`;
    results.append(h("p.loading", { role: "status" }, words));
    return [form, results];
  }

  return {
    view: { place: 65, isOffered: () => Data.summary !== null, isHome: () => false },
    show,
    rest: () => "are in the download.",
  };
})();
