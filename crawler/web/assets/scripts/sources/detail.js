"use strict";

/** One URL and its links, from the report's files. There, a URL is a row or else written out. */
const DetailSource = (() => {
  const MOST_STEPS = 30;
  const CELLS = "verdict evidence title type status depth score words size time change";
  const IMPORTED = "clicks impressions position index";

  const urlOf = (named) => (typeof named === "number" ? Data.url(named) : named);
  const titleOf = (named) => (typeof named === "number" ? Data.urls.title[named] : "");
  const whole = (url) => (url.startsWith("/") ? Data.summary.origin + url : url);

  /** -1 if the table lacks it. */
  async function rowOf(url) {
    await Data.loadUrls();
    const own = `${Data.summary.origin}/`;
    return Data.urls.path.indexOf(url.startsWith(own) ? url.slice(own.length - 1) : url);
  }

  async function shardOf(row) {
    const size = Data.summary.shard_rows;
    const { pages, texts } = await Data.load(`details-${Math.floor(row / size)}`);
    return { facts: pages[row % size], texts };
  }

  const factsOf = async (row) => (await shardOf(row)).facts;

  /** A page's links to other rows. */
  async function linksOf(row) {
    const { facts, texts } = await shardOf(row);
    return (facts.targets ?? [])
      .map((target, n) => ({ target, text: texts[facts.texts?.[n]], rel: facts.rels[n] }))
      .filter(({ target }) => target >= 0 && target !== row);
  }

  async function linksBetween(row, target) {
    const { facts, texts } = await shardOf(row);
    const found = [];
    for (let n = -1; (n = facts.targets?.indexOf(target, n + 1) ?? -1) >= 0;) {
      found.push({ text: texts[facts.texts?.[n]], rel: facts.rels[n] });
    }
    return found;
  }

  async function clickPath(row) {
    const parentOf = (step) => Data.urls.parent[step] ?? -1;
    const steps = [row];
    while (parentOf(steps[0]) >= 0 && steps.length < MOST_STEPS) steps.unshift(parentOf(steps[0]));
    const isWhole = Data.urls.parent[steps[0]] === null;
    const seed = isWhole ? ((await factsOf(steps[0])).seed ?? "none") : null;
    return { path: steps.map(urlOf), path_seed: seed };
  }

  /** It has no verdict if the crawl did not meet it, or if `is_cut_off` by the report's limit. */
  async function page(url) {
    const row = await rowOf(url);
    const { is_finished, is_audited, rows, labels } = Data.summary;
    if (row < 0) return { url: whole(url), is_cut_off: rows < Data.total() };
    const facts = await factsOf(row);
    const cells = `${CELLS} ${IMPORTED}`.split(" ").map((name) => [name, Data.urls[name]?.[row]]);
    return {
      ...facts,
      ...Object.fromEntries(cells),
      ...(await clickPath(row)),
      url: urlOf(row),
      label: labels[Data.urls.verdict[row]],
      target: urlOf(facts.target),
      is_finished,
      is_audited,
    };
  }

  async function inlinks(url, start, count) {
    const row = await rowOf(url);
    const screen = Parts.slice((await factsOf(row)).sources, start, count, Data.urls.inlinks[row]);
    const describe = async (source) => ({
      url: urlOf(source),
      title: titleOf(source),
      links: await linksBetween(source, row),
    });
    return { ...screen, items: await Promise.all(screen.items.map(describe)) };
  }

  /** The broken ones first. */
  async function outlinks(url, start, count) {
    const row = await rowOf(url);
    const isBroken = (link) => Data.urls.health[link.target] === "broken";
    const links = (await linksOf(row)).sort((a, b) => isBroken(b) - isBroken(a));
    const total = Math.max(links.length, (await factsOf(row)).outlinks ?? 0);
    const screen = Parts.slice(links, start, count, total);
    const describe = ({ target, ...link }) => {
      const verdict = Data.urls.verdict[target];
      return { ...link, url: urlOf(target), verdict, label: Data.summary.labels[verdict] };
    };
    return { ...screen, items: screen.items.map(describe), broken: links.filter(isBroken).length };
  }

  async function pointers(url, start, count) {
    const { pointers: all = [], pointer_count: total = 0 } = await factsOf(await rowOf(url));
    const screen = Parts.slice(all, start, count, total);
    return {
      ...screen,
      items: screen.items.map(([row, verdict]) => ({ url: urlOf(row), verdict })),
    };
  }

  // The last four are for the report's other sources.
  return { page, inlinks, outlinks, pointers, rowOf, urlOf, titleOf, linksBetween };
})();
