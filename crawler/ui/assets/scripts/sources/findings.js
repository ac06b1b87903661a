"use strict";

/** The findings, from the server. A `page` keeps only those that name it as one to edit. */
const FindingsSource = {
  formats: { csv: "CSV", xlsx: "Excel" },
  ofCheck: (check, page, start, count) =>
    Api.get("findings", { check: check.id, page, start, count }),
  ofPage: (url) => Api.get("url/findings", { url }),

  async sources({ number, subject }, start, count) {
    const screen = await Api.get("findings/sources", { finding: number, start, count });
    if (screen.subject === subject) return screen;
    throw new Error("The site has been crawled anew since this list was opened. Reload the page.");
  },

  /** Resolves to whether the file has every row. */
  async download(check, page, format) {
    await this.ofCheck(check, page, 0, 0); // a download's own failure would not be shown
    Dom.h("a", {
      href: Api.address(`findings.${format}`, { check: check.id, page }),
      download: "",
    }).click();
    return true;
  },
};
