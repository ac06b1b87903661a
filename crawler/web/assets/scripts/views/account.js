"use strict";

/** What Search Console and the logs say of a URL. Only what was imported is shown. */
const Account = (() => {
  const { h } = Dom;
  const { number, counted } = Format;
  const position = (value) => value?.toFixed(1) ?? "";
  const COLUMNS = [
    { key: "clicks", name: "Clicks", format: number },
    { key: "impressions", name: "Impressions", format: number },
    { key: "position", name: "Position", format: position },
    { key: "index", name: "Index Status" },
    { key: "bots", name: "Bot Visits", format: number },
  ];
  const BOTS = { google: "Googlebot", bing: "Bingbot", yandex: "YandexBot", seznam: "SeznamBot" };

  const columns = () => COLUMNS.filter(({ key }) => key in Data.urls);

  function visits({ visits: count, verified, last_visit: last, last_status: status }) {
    if (!count) return "No visit in the logs";
    const when = Format.moment(Date.parse(last) / 1000);
    const proof = verified ? `${number(verified)} verified` : "not verified";
    return [
      `${counted(count, "visit")}, the last on ${when} (HTTP ${status})`,
      h("span.remark", {}, proof),
    ];
  }

  /** Pairs of a name and a value. */
  function facts(row, page) {
    const figures = columns()
      .filter(({ key }) => key !== "bots")
      .map(({ key, name, format = (text) => text }) => [name, format(Data.urls[key][row])]);
    const bots = Object.entries(page.bots ?? {}).map(([engine, seen]) => [
      BOTS[engine] ?? engine,
      visits(seen),
    ]);
    return [...figures, ...bots].filter(([, value]) => value);
  }

  return { columns, facts };
})();
