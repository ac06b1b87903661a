"use strict";

/** Requests to the app's server. A failure is an Error whose message is fit to show. */
const Api = (() => {
  /** The name of the site that this page shows; null on the first screen. */
  const site = new URLSearchParams(location.search).get("site");

  /** A path that starts with a slash is the app's, and any other is about this page's site. */
  function address(path, params = {}) {
    const given = Object.entries(params).filter(([, value]) => (value ?? "") !== "");
    const whole = path.startsWith("/") ? path : `/sites/${encodeURIComponent(site)}/${path}`;
    return `/api${whole}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
  }

  async function send(url, options) {
    const response = await fetch(url, options).catch((error) => {
      if (error.name === "AbortError") throw error;
      throw new Error("The app has stopped. Start it again with `sitecomb ui`.");
    });
    const isJson = response.headers.get("Content-Type")?.includes("json");
    const content = await (isJson ? response.json() : response.text());
    if (!response.ok) throw new Error(isJson ? content.error : content, { cause: content });
    return content;
  }

  return {
    site,
    address,
    get: (path, params, signal) => send(address(path, params), { signal }),
    post: (path, content = {}) =>
      send(address(path), {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(content),
      }),
    /** The address of a site's page. */
    pageOf: (name, hash = "") => `/?${new URLSearchParams({ site: name })}${hash}`,
  };
})();
