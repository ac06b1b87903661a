"use strict";

/** Values as people read them. A missing one is an empty string. */
const Format = (() => {
  const whole = new Intl.NumberFormat("en");
  const known = (format) => (value) => (value === null || value === undefined ? "" : format(value));
  const dated = (options) =>
    known((seconds) => new Date(seconds * 1000).toLocaleString("en-GB", options));

  const number = known(whole.format);
  const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
  const time = known((ms) => (ms < 1000 ? `${ms || "< 1"} ms` : `${+(ms / 1000).toFixed(1)} s`));
  const status = known((code) => (code ? String(code) : "None"));

  const size = known((bytes) => {
    if (bytes < 1000) return `${bytes} B`;
    return bytes < 999_500 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  });

  /** Never rounds some to none, or most to all. */
  function percent(part, total) {
    const share = total ? (100 * part) / total : 0;
    if (share > 0 && share < 1) return "< 1%";
    return `${share < 100 ? Math.min(99, Math.round(share)) : 100}%`;
  }

  /** Shows escaped letters as letters. Spaces, controls and direction marks stay escaped. */
  function address(url) {
    if (!url.includes("%")) return url;
    try {
      return decodeURI(url.replaceAll("%25", "%2525")).replace(
        /[\p{C}\p{Z}]/gu,
        encodeURIComponent,
      );
    } catch {
      return url;
    }
  }

  return {
    number,
    counted,
    time,
    status,
    size,
    percent,
    address,
    day: dated({ day: "numeric", month: "short" }),
    moment: dated({ dateStyle: "long", timeStyle: "short" }),
  };
})();
