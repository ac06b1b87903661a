"use strict";

/** Names the page until a crawl does, and leads from a site back to the list. */
(() => {
  const { h } = Dom;
  const isList = Api.site === null;
  document.title = isList ? "sitecomb" : `${Api.site} · sitecomb`;
  document.getElementById("site").textContent = Api.site ?? "sitecomb";
  document.getElementById("crawled").textContent = isList ? "Sitemaps and site audits" : "";
  if (isList) return;
  const icon = document.querySelector(".identity img");
  const back = h("a.all-sites", { href: "/" }, h("span", {}, "All sites"));
  icon.replaceWith(back);
})();
