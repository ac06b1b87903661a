"use strict";

/** The figures of the whole crawl, from the report's files. */
const SummarySource = { load: () => Data.load("summary") };
