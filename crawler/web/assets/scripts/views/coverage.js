"use strict";

/** Says what a crawl has not seen or not published, so that its figures are not taken for more. */
const Coverage = (() => {
  const { number, counted } = Format;
  const { code, notice } = Parts;
  const UNPUBLISHED = {
    held_back: "held back",
    dry_run: "a dry run",
    failed: "failed",
    rolled_back: "rolled back",
  };
  const were = (count, one) => `${counted(count, one)} ${count === 1 ? "was" : "were"}`;

  /** In the app it leads to the setting. */
  function setting(flag) {
    const href = Route.to("settings", { focus: flag.slice(2) });
    const hasSettings = Views.offered().some(({ name }) => name === "settings");
    return hasSettings ? Dom.h("a", { href }, code(flag)) : code(flag);
  }

  const urls = (count, flag) =>
    Dom.h("a", { href: Route.to("urls", { "evidence.has": flag }) }, counted(count, "URL"));
  const cut = (flag) => (count) => [
    "The crawl was cut short by ",
    setting(flag),
    ", with ",
    urls(count, flag),
    " found but not fetched. The sitemap and the findings cover only part of the site.",
  ];
  // By the rule that gave URLs their verdict.
  const GAPS = {
    max_urls: cut("--max-urls"),
    max_depth: cut("--max-depth"),
    budget: (count) => [
      `${were(count, "URL")} not fetched, to keep within `,
      setting("--budget"),
      ".",
    ],
    challenge: (count) => [
      `The site's bot protection turned away ${counted(count, "request")}. `,
      "Let sitecomb through it, and crawl again.",
    ],
  };

  /** Whether this crawl's pages are what the sitemap holds. */
  const isPublished = () =>
    Data.summary.is_finished && !(Data.summary.runs.at(-1)?.outcome in UNPUBLISHED);

  function outcome() {
    const { runs, is_finished, verdicts } = Data.summary;
    if (!is_finished)
      return notice(
        `This crawl is unfinished, with ${counted(verdicts.queued ?? 0, "URL")} still queued. `,
        "The figures show what it has found so far. Images, scripts, styles and links to other sites are checked only at its end.",
      );
    const why = UNPUBLISHED[runs.at(-1)?.outcome];
    return why && notice(`This run published no sitemap (${why}). The figures show what it found.`);
  }

  function external() {
    const { untested_external: count, checks_external, is_finished, verdicts } = Data.summary;
    if (!count || !is_finished) return null;
    const links = count === 1 ? "link to another site was" : "links to other sites were";
    const ofAll = count < verdicts.external ? `, of ${number(verdicts.external)}` : "";
    return notice(
      `${number(count)} ${links} not tested${ofAll}, and may be broken. `,
      checks_external
        ? "The usual causes are their robots.txt, a private address, or time running out."
        : [setting("--check-external"), " tests them."],
    );
  }

  function notices() {
    const gaps = Object.entries(Data.summary.rules).filter(([rule]) => rule in GAPS);
    return [outcome(), gaps.map(([rule, count]) => notice(GAPS[rule](count))), external()];
  }

  return { UNPUBLISHED, isPublished, notices };
})();
