"use strict";

/** One URL and its links, from the server. */
const DetailSource = (() => {
  const listed = (name) => (url, start, count) => Api.get(`url/${name}`, { url, start, count });

  return {
    page: async (url) => (Api.site === null ? { url } : Api.get("url", { url })),
    inlinks: listed("inlinks"),
    outlinks: listed("outlinks"),
    pointers: listed("pointers"),
  };
})();
