"use strict";

/** One folder of the site at a time: a treemap and a list of what it holds, by health. */
(() => {
  const { h } = Dom;
  const { number, counted, address } = Format;
  const MOST_ENTRIES = 1000; // the server sends no more for an order
  const LONGEST_NAMES = 3000; // of the subfolders that an address leaves out, once escaped
  const KINDS = Object.keys(Parts.HEALTH);
  const phone = matchMedia("(max-width: 720px)");
  const isPossible = (kind) => kind !== "queued" || !Data.summary.is_finished;

  const bySize = (a, b) => b.count - a.count;
  const byTrouble = (a, b) => b.broken - a.broken || b["needs-work"] - a["needs-work"];
  const byName = (a, b) => (a.name < b.name ? -1 : 1);
  const ORDERS = {
    "": ["Largest first", (a, b) => bySize(a, b) || byTrouble(a, b) || byName(a, b)],
    trouble: ["Most trouble first", (a, b) => byTrouble(a, b) || bySize(a, b) || byName(a, b)],
  };
  const sorted = (entries, order = "") => entries.toSorted((ORDERS[order] ?? ORDERS[""])[1]);

  const parts = (entry, kinds = KINDS) =>
    kinds
      .filter((kind) => entry[kind])
      .map((kind) => ({
        ...Parts.HEALTH[kind],
        label: Parts.HEALTH[kind].name,
        count: entry[kind],
      }));
  const inWords = (entry, kinds) =>
    parts(entry, kinds)
      .map(({ count, label }) =>
        entry.count > 1 ? `${number(count)} ${label.toLowerCase()}` : label,
      )
      .join(", ");
  const troubleOf = (entry) => inWords(entry, ["broken", "needs-work"]) || inWords(entry);

  const toFolder = (folder) =>
    Route.to("structure", { folder, order: Route.current().params.order });
  const linkOf = (entry, folder) =>
    entry.count > 1
      ? toFolder(folder + entry.name)
      : Route.toUrl(Data.summary.origin + folder + entry.name);

  /** The entries that are large enough for a tile with a label. Only a few URLs get their own. */
  function largest({ whole, entries, size }) {
    const most = phone.matches ? 16 : 80;
    if (whole.count === size && size <= most) return sorted(entries);
    let length = 0;
    return sorted(entries)
      .filter(({ count }) => count > Math.max(1, whole.count / (2 * most)))
      .filter(({ name }) => (length += encodeURIComponent(`${name} `).length) < LONGEST_NAMES);
  }

  /** One tile for what `named` leaves, whose link leads to just those rows. */
  function rest(folder, { whole, subfolders }, named, name) {
    const left = (key) => named.reduce((count, entry) => count - entry[key], whole[key]);
    const names = named.map((entry) => entry.name).join(" ");
    const filter = named.length === subfolders ? { own: "yes" } : { except: names };
    const counts = Object.fromEntries(["count", ...KINDS].map((key) => [key, left(key)]));
    return { ...counts, name, href: Route.to("urls", { folder, ...filter }) };
  }

  const ofHealth = (folder, { whole }) =>
    KINDS.map((health) => ({
      name: Parts.HEALTH[health].name,
      count: whole[health],
      [health]: whole[health],
      href: Route.to("urls", { folder, health }),
      isPlain: true,
    }));

  async function tilesOf(folder, contents, prefix = "") {
    const named = largest(contents);
    if (!named.length) return ofHealth(folder, contents);
    const tiles = named.map(async (entry) => {
      const name = prefix + address(entry.name || folder);
      // One folder that fills the map would show nothing, so its subfolders stand in for it.
      const fills = !prefix && entry.count > Math.max(1, 0.8 * contents.whole.count);
      const inner = fills && (await StructureSource.load(folder + entry.name));
      if (inner && largest(inner)[0]?.count > 1) return tilesOf(folder + entry.name, inner, name);
      return { ...entry, name, href: linkOf(entry, folder) };
    });
    const others = rest(folder, contents, named, prefix ? `More in ${prefix}` : "Other URLs");
    return [...(await Promise.all(tiles)).flat(), others];
  }

  /** The list and the legend have the same links, so only the tiles of the rest are tab stops. */
  function treemap(all) {
    const tiles = all.filter((tile) => tile.count).sort(bySize);
    const [width, height] = phone.matches ? [100, 125] : [300, 100];
    // Small tiles are enlarged a little, as a sliver has no room for its label.
    const total = tiles.reduce((sum, tile) => sum + tile.count, 0);
    const least = (total * (phone.matches ? 0.14 : 0.07)) / Math.max(1, tiles.length - 1);
    const boxes = Treemap.layout(
      tiles.map((tile) => Math.max(least, tile.count)),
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
      const isRepeated = tile.isPlain || !tile.href.startsWith("#urls");
      const repeated = isRepeated && { tabindex: -1, "aria-hidden": "true" };
      return h(
        "a.tile",
        { href: tile.href, title: `${tile.name}: ${inWords(tile)}`, style, ...repeated },
        Charts.stack(parts(tile)),
        h(
          "span.caption",
          {},
          h("b", {}, tile.name),
          (tile.count > 1 || tile.isPlain) && h("span.size", {}, counted(tile.count, "URL")),
          !tile.isPlain && h("span", {}, troubleOf(tile)),
        ),
      );
    };
    return h("div.treemap", {}, tiles.map(draw));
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

  function list(folder, { entries, size }, order) {
    const item = (entry) =>
      h(
        "a.entry",
        { href: linkOf(entry, folder) },
        h("span.label", {}, address(entry.name || folder)),
        h("span.remark", {}, inWords(entry)),
        Charts.stack(parts(entry)),
        h("span.count", {}, number(entry.count)),
      );
    const choice = ([value, [label]]) =>
      h("option", { value, selected: value === order && "" }, label);
    const lines = h("div");
    const place = { key: "entries", isShared: true };
    const fill = (chosen) =>
      Dom.fill(lines, Parts.paged(sorted(entries, chosen).slice(0, MOST_ENTRIES), item, place));
    const onchange = ({ target }) => {
      Route.keep({ order: target.value });
      fill(target.value);
    };
    fill(order);
    const toTable = h("a", { href: Route.to("urls", { folder }) }, "The table has them all.");
    return Parts.card(
      "In this folder",
      h("select", { "aria-label": "Order", onchange }, Object.entries(ORDERS).map(choice)),
      lines,
      size > MOST_ENTRIES &&
        h("p.rest", {}, `This list ends at ${number(MOST_ENTRIES)} of ${number(size)}. `, toTable),
    );
  }

  async function draw({ folder = new URL(Data.summary.site).pathname, order }) {
    const contents = await StructureSource.load(folder);
    const { whole } = contents;
    const key = (health) =>
      h(
        "a",
        { href: Route.to("urls", { folder, health }) },
        Parts.dot(Parts.HEALTH[health].tone),
        Parts.HEALTH[health].name,
        h("b", {}, number(whole[health])),
      );
    if (!whole.count) {
      return Parts.card(
        trail(folder),
        "",
        h("p.empty", {}, "The crawl met no URL in this folder."),
      );
    }
    return [
      Parts.limitNotice(),
      Parts.card(
        trail(folder),
        h(
          "a",
          { href: Route.to("urls", { folder }) },
          `Show ${counted(whole.count, "URL")} in the table`,
        ),
        treemap(await tilesOf(folder, contents)),
        h("p.legend", {}, KINDS.filter(isPossible).map(key)),
        h(
          "p.remark",
          {},
          "“To fix” is a page of the sitemap with an error or a warning, unless most of the site shares it. ",
          "“Set aside” is left out of the sitemap without being broken, as a redirect is.",
        ),
      ),
      list(folder, contents, order),
    ];
  }

  Views.add("structure", { label: "Structure", place: 50, draw });
  phone.addEventListener("change", () => Route.current().view === "structure" && Main.redraw());
})();
