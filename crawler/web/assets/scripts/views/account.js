"use strict";

/** What Search Console and the logs say of a URL. Only what was imported is shown. */
const Account = (() => {
  const { h } = Dom;
  const { number, counted } = Format;
  const BOTS = { google: "Googlebot", bing: "Bingbot", yandex: "YandexBot", seznam: "SeznamBot" };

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
  function facts(page) {
    const figures = [
      ["Clicks", number(page.clicks)],
      ["Impressions", number(page.impressions)],
      ["Position", page.position?.toFixed(1)],
      ["Index status", page.index],
    ];
    const bots = Object.entries(page.bots ?? {}).map(([engine, seen]) => [
      BOTS[engine] ?? engine,
      visits(seen),
    ]);
    return [...figures, ...bots].filter(([, value]) => value);
  }

  return { facts };
})();
