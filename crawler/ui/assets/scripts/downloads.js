"use strict";

/** Saving a table that the server writes. */
const Downloads = (() => {
  const { h } = Dom;

  const buttons = (table, params) =>
    Object.entries(TableSource.formats).map(([format, name]) => {
      const href = Api.address(`${table}.${format}`, params);
      const onclick = () => h("a", { href, download: "" }).click();
      return h("button", { type: "button", "aria-label": `Download ${name}`, onclick }, `↓ ${name}`);
    });

  return { buttons };
})();
