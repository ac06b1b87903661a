"use strict";

/** Loads the data files, which are scripts that call `Data.receive`. A URL is named by its row. */
const Data = (() => {
  const rules = { createScriptURL: (name) => `sitecomb-files/data/${encodeURIComponent(name)}.js` };
  const policy = window.trustedTypes?.createPolicy("data-files", rules) ?? rules;
  const requested = new Map();
  const arrived = new Map();
  let firstStamp;

  function receive(name, stamp, json) {
    firstStamp ??= stamp;
    if (stamp === firstStamp) arrived.set(name, JSON.parse(json));
  }

  function request(name) {
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      const fail = (message) => reject(new Error(message));
      script.src = policy.createScriptURL(name);
      script.onload = () =>
        arrived.has(name)
          ? resolve(arrived.get(name))
          : fail("This report has been written anew since it was opened. Reload the page.");
      script.onerror = () =>
        fail(
          `sitecomb-files/data/${name}.js is missing. Copy the report's whole folder, then reload.`,
        );
      document.head.append(script);
    });
  }

  function load(name) {
    if (!requested.has(name)) requested.set(name, request(name));
    return requested.get(name);
  }

  /** Afterwards `Data.urls.title[row]` is a row's title, and so for each column. */
  async function loadUrls() {
    const { columns, values } = await load("urls");
    if (Data.urls) return;
    for (const [name, distinct] of Object.entries(values)) {
      columns[name] = (columns[name] ?? []).map((number) => distinct[number]);
    }
    Data.urls = columns;
  }

  function url(row) {
    const path = Data.urls.path[row];
    return path.startsWith("/") ? Data.summary.origin + path : path;
  }

  /** How many URLs the crawl met, with the external ones. */
  const total = () => Object.values(Data.summary.verdicts).reduce((sum, count) => sum + count, 0);

  return {
    summary: null,
    urls: null,
    receive,
    load,
    loadUrls,
    url,
    total,
  };
})();
