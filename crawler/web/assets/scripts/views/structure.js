"use strict";

/** One folder of the site at a time: a treemap and a list of what it holds, coloured by health. */
const Structure = (() => {
  const { h } = Dom;
  const { number, counted, address } = Format;
  const MOST_TILES = 250;
  const KINDS = Object.keys(Parts.HEALTH);
  const isPossible = (kind) => kind !== "queued" || !Data.summary.is_finished;

  const newEntry = (name, rest) => ({
    name,
    count: 0,
    ...Object.fromEntries(KINDS.map((kind) => [kind, 0])),
    ...rest,
  });
  const toFolder = (folder) => Route.to("structure", { folder });

  /** The folder's totals, and its subfolders and own URLs, the largest and least healthy first. */
  function contents(folder) {
    const whole = newEntry(folder);
    const entries = new Map();
    for (const row of Query.rows({ folder })) {
      const rest = Data.urls.path[row].slice(folder.length);
      const subfolder = /^[^/?]*\//.exec(rest)?.[0];
      const name = subfolder ?? rest;
      if (!entries.has(name)) entries.set(name, newEntry(name, { row }));
      for (const entry of [whole, entries.get(name)]) {
        entry.count++;
        entry[Data.urls.health[row]]++;
      }
    }
    const order = (a, b) =>
      b.count - a.count || b.broken - a.broken || b["needs-work"] - a["needs-work"];
    return { whole, entries: [...entries.values()].sort(order) };
  }

  const parts = (entry) =>
    KINDS.map((kind) => ({
      label: Parts.HEALTH[kind].name,
      tone: Parts.HEALTH[kind].tone,
      count: entry[kind],
    }));
  const inWords = (entry) =>
    parts(entry)
      .filter((part) => part.count)
      .map((part) => `${number(part.count)} ${part.label.toLowerCase()}`)
      .join(", ");
  const nameOf = (entry, folder) =>
    address(
      entry.count > 1 ? entry.name : Data.urls.path[entry.row].slice(folder.length) || folder,
    );
  const linkOf = (entry, folder) =>
    entry.count > 1 ? toFolder(folder + entry.name) : Route.toRow(entry.row);

  /** Subfolders have tiles, and the rest share one. A few URLs with no subfolder have their own. */
  function tilesOf(folder, { whole, entries }, prefix = "") {
    const isFew = whole.count === entries.length && entries.length <= MOST_TILES;
    const isLarge = (entry) => entry.count > Math.max(1, whole.count / 1000);
    const named = isFew ? entries : entries.slice(0, MOST_TILES).filter(isLarge);
    const others = newEntry(
      prefix ? `More in ${prefix}` : named.length ? "Other URLs" : "URLs in this folder",
      { href: Route.to("urls", { folder }) },
    );
    for (const entry of entries.slice(named.length)) {
      for (const key of ["count", ...KINDS]) others[key] += entry[key];
    }
    const tiles = named.flatMap((entry) => {
      const name = prefix + nameOf(entry, folder);
      // One folder that fills the map would show nothing, so its subfolders stand in for it.
      const inner = !prefix && entry.count > 0.8 * whole.count && contents(folder + entry.name);
      if (inner && inner.entries[0]?.count > 1) return tilesOf(folder + entry.name, inner, name);
      return { ...entry, name, href: linkOf(entry, folder) };
    });
    return [...tiles, others].filter((tile) => tile.count).sort((a, b) => b.count - a.count);
  }

  /** The list below has the same links, so the tiles are no tab stops. */
  function treemap(tiles) {
    const [width, height] = innerWidth < 720 ? [100, 100] : [300, 100];
    const boxes = Treemap.layout(
      tiles.map((tile) => tile.count),
      width,
      height,
    );
    const percent = (length, whole) => `${(100 * length) / whole}%`;
    const draw = (tile, index) => {
      const box = boxes[index];
      const style = {
        left: percent(box.x, width),
        top: percent(box.y, height),
        width: percent(box.width, width),
        height: percent(box.height, height),
      };
      return h(
        "a.tile",
        { href: tile.href, title: `${tile.name}: ${inWords(tile)}`, tabindex: -1, style },
        Charts.stack(parts(tile)),
        h("span.caption", {}, h("b", {}, tile.name), tile.count > 1 && counted(tile.count, "URL")),
      );
    };
    return h("div.treemap", { "aria-hidden": "true" }, tiles.map(draw));
  }

  function trail(folder) {
    const names = folder.match(/[^/]*\//g) ?? [];
    const step = (name, index) =>
      h(
        "a",
        { href: toFolder(names.slice(0, index + 1).join("")) },
        index ? address(name) : `${new URL(Data.summary.site).host}/`,
      );
    return h("span.trail", {}, names.map(step));
  }

  function draw({ folder = new URL(Data.summary.site).pathname }) {
    const { whole, entries } = contents(folder);
    const key = (health) =>
      h(
        "a",
        { href: Route.to("urls", { folder, health }) },
        Parts.dot(Parts.HEALTH[health].tone),
        Parts.HEALTH[health].name,
        h("b", {}, number(whole[health])),
      );
    const item = (entry) =>
      h(
        "a.entry",
        { href: linkOf(entry, folder) },
        h("span.label", {}, nameOf(entry, folder)),
        h("span.remark", {}, inWords(entry)),
        Charts.stack(parts(entry)),
        h("span.count", {}, number(entry.count)),
      );
    return [
      Parts.limitNotice(),
      Parts.card(
        trail(folder),
        h(
          "a",
          { href: Route.to("urls", { folder }) },
          `Show ${counted(whole.count, "URL")} in the table`,
        ),
        treemap(tilesOf(folder, { whole, entries })),
        h("p.legend", {}, KINDS.filter(isPossible).map(key)),
        h(
          "p.remark",
          {},
          "“To fix” is a listed page with an error or a warning, unless most of the site shares it. ",
          "“Set aside” is left out of the sitemap without being broken, as a redirect is.",
        ),
      ),
      Parts.card("In this folder", "", Parts.paged(entries, item)),
    ];
  }

  return { draw };
})();

Views.add("structure", {
  label: "Structure",
  place: 50,
  draw: (params) => Data.loadUrls().then(() => Structure.draw(params)),
});
