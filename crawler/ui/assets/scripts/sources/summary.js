"use strict";

/** The figures of the whole crawl, from the server; null if there is no site, or no crawl yet. */
const SummarySource = {
  /** Only what names the crawl. It comes at once, whatever the crawl's size. */
  heading: async () => (Api.site === null ? null : Api.get("summary", { brief: true })),
  load: () => Api.get("summary"),
};
