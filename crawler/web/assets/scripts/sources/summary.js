"use strict";

/** The figures of the whole crawl, from the report's files. */
const SummarySource = { heading: () => Data.load("summary"), load: () => Data.load("summary") };
