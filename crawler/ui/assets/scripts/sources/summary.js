"use strict";

/** The figures of the whole crawl, from the server; null if there is no site, or no crawl yet. */
const SummarySource = { load: async () => (Api.site === null ? null : Api.get("summary")) };
