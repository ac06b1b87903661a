"use strict";

/** The one comparison that a report may have been written with. The report then opens on it. */
const ComparisonSource = {
  view: { place: 15, isOffered: () => Boolean(Data.summary?.comparison) },
  /** The view's content. `cards` draws a comparison. */
  show: (cards) => cards(Data.summary.comparison),
  rest: () => ["left to ", Parts.code("sitecomb diff --against OTHER -o comparison.xlsx")],
};
