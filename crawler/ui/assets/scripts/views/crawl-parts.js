"use strict";

/** The pieces of the view of a crawl, each made from the server's status of it. */
const CrawlParts = (() => {
  const { h } = Dom;
  const { number, counted } = Format;
  const BROKEN = ["client_error", "server_error", "no_response", "soft_404"];
  const STAGES = {
    new: ["quiet", "Not crawled yet"],
    starting: ["info", "Starting"],
    crawling: ["info", "Crawling"],
    finishing: ["info", "Finishing"],
    paused: ["warn", "Paused"],
    finished: ["good", "Crawl finished"],
    failed: ["bad", "The last run failed"],
  };

  const countOf = ({ counts }, ...verdicts) =>
    counts.reduce((sum, { verdict, urls }) => sum + (verdicts.includes(verdict) ? urls : 0), 0);
  const labelOf = ({ verdict, label }) => (verdict === "listed" ? "In the sitemap" : label);

  function explanation({ stage, is_elsewhere, is_publishing, figures, result }) {
    if (is_elsewhere)
      return "A scheduled job or a terminal is running this crawl. You can watch it here, but only that can stop it.";
    if (is_publishing) return "The new sitemap is being written.";
    const isLive = ["published", "unchanged"].includes(result?.outcome);
    const ended = figures && `It ended on ${Format.moment(figures.progressed_at)}.`;
    return {
      new: "A crawl reads the site's pages and publishes nothing.",
      starting: "Reading robots.txt and the site's sitemaps.",
      crawling:
        "You can close this tab: the crawl goes on while the app runs. It publishes nothing, and a scheduled run that starts meanwhile is skipped.",
      finishing: "Every page has been read. Now come the checks of the whole site.",
      paused:
        "What was found is saved. Within three days, you or a scheduled run can go on from here; a scheduled run then publishes, as always.",
      finished: result && !isLive ? `${ended} It published nothing.` : ended,
      failed: "The published sitemap, if there is one, is as it was.",
    }[stage];
  }

  function heading(status) {
    const [tone, title] = status.is_publishing ? ["info", "Publishing"] : STAGES[status.stage];
    const dot = h(`span.dot.${tone}`, { "data-is-live": status.is_running && "" });
    return [h("h2", {}, dot, title), h("p", {}, explanation(status))];
  }

  function reasons({ stage, reasons: texts }) {
    const lead = stage === "finished" && "The guard keeps the published sitemap as it is. ";
    const tone = stage === "failed" ? "bad" : "warn";
    return h(`p.notice.${tone}`, {}, lead, CrawlWords.of(texts.join("\n")));
  }

  function figures({ figures: found, is_running, now }, rate) {
    const figure = (tone, name, value, remark) =>
      h(
        "div.figure",
        {},
        h("span.name", {}, tone && Parts.dot(tone), name),
        h("b", {}, value),
        h("span.remark", {}, remark),
      );
    const { fetched, queued, started_at, progressed_at } = found;
    const left = rate > 0 && queued > 0 && CrawlWords.duration(queued / rate);
    const speed = rate === null ? "…" : number(+rate.toFixed(rate < 10 ? 1 : 0));
    const since = CrawlWords.duration((is_running ? now : progressed_at) - started_at);
    return h(
      "div.figures",
      {},
      figure(null, "Fetched", number(fetched), "URLs"),
      figure(null, "Waiting", number(queued), left ? `at least ${left} more` : "in the queue"),
      figure(
        "good",
        "In the sitemap",
        number(countOf(found, "listed")),
        queued ? "so far" : "URLs",
      ),
      figure("bad", "Broken", number(countOf(found, ...BROKEN)), "errors and missing pages"),
      is_running
        ? figure(null, "Speed", speed, `URLs a second · for ${since}`)
        : figure(null, "Time", since, "from start to last page"),
    );
  }

  function verdicts({ counts, is_finished }) {
    const item = (each) => ({
      label: labelOf(each),
      count: each.urls,
      tone: Parts.verdictTone(each.verdict),
      href: is_finished && Route.to("urls", { verdict: each.verdict }),
    });
    return Parts.card("What became of the URLs", null, Charts.bars(counts.map(item)));
  }

  function latest({ latest: rows, counts }) {
    const row = ({ url, status, verdict, title }) => {
      const label = labelOf(counts.find((each) => each.verdict === verdict) ?? { verdict });
      return h(
        "tr",
        {},
        h("td", {}, Parts.reference(url)),
        h("td.remark", {}, title),
        h("td.number", {}, Format.status(status)),
        h("td", {}, Parts.tag(Parts.verdictTone(verdict), label)),
      );
    };
    const headings = ["URL", "Title", "Status", "Result"];
    return Parts.card(
      "Latest URLs",
      null,
      h(
        "table.arrivals",
        {},
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            headings.map((name) => h("th", { scope: "col" }, name)),
          ),
        ),
        h("tbody", {}, rows.map(row)),
      ),
    );
  }

  /** `leaveOut` makes a button, and is null where the crawl is not the app's to change. */
  function families(found, leaveOut) {
    const item = ({ pattern, queued, is_suspect }) => {
      const name = [
        Parts.code(Format.address(pattern)),
        " ",
        is_suspect && Parts.tag("warn", "May never end"),
      ];
      // Unlike the questions of a finished crawl, a family in the queue may be the whole catalogue.
      const question = `Leave every URL that matches ${Format.address(pattern)} out of the sitemap, also in scheduled runs? Pages that only they lead to are lost too.`;
      const why = is_suspect ? ", which lead to more of their kind" : "";
      return h(
        "li",
        {},
        Parts.line(name, `About ${counted(queued, "URL")}${why}`, leaveOut?.([pattern], question)),
      );
    };
    const content = found.length
      ? h("ul.lines", {}, found.map(item))
      : h("p.empty", {}, "No kind of URL fills the queue.");
    const aside = leaveOut && found.length > 0 && "What you leave out stays out of later crawls";
    return Parts.card("What fills the queue", aside, content);
  }

  function questions(asked, leaveOut) {
    const item = ({ text, patterns }) => {
      const named = patterns.map((each) => [Parts.code(Format.address(each)), " "]);
      const button = patterns.length > 0 && leaveOut?.(patterns);
      return h("li", {}, Parts.line(CrawlWords.of(text), named, button));
    };
    return Parts.card("Needs a look", "Only you can decide", h("ul.lines", {}, asked.map(item)));
  }

  function warnings(texts) {
    const item = (text) => h("li", {}, Parts.line(CrawlWords.of(text)));
    return Parts.card("Good to know", null, h("ul.lines", {}, texts.map(item)));
  }

  return { heading, reasons, figures, verdicts, latest, families, questions, warnings };
})();
