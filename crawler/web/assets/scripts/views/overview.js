"use strict";

/** The first view. It needs only the summary, so it is there before the table has loaded. */
const Overview = (() => {
  const { h } = Dom;
  const { number, counted, percent } = Format;
  const { card } = Parts;
  const TOP_CHECKS = 6;
  const STATUS_NAMES = {
    200: "OK",
    301: "Moved",
    302: "Found",
    303: "See other",
    304: "Not modified",
    307: "Temporary",
    308: "Permanent",
    401: "Unauthorised",
    403: "Forbidden",
    404: "Not found",
    410: "Gone",
    429: "Too many",
    500: "Server error",
    502: "Bad gateway",
    503: "Unavailable",
    504: "Timed out",
  };
  const { UNPUBLISHED, isPublished } = Coverage;
  const REASONS = {
    blocked_by_robots: "Blocked by robots.txt",
    redirected: "Redirects to another address",
    client_error: "Not found, or refused (4xx)",
    server_error: "The server failed (5xx)",
    no_response: "No usable answer came",
    not_a_page: "A file, not a page",
    noindex: "Asks not to be indexed",
    canonicalised: "Names another page as canonical",
    duplicate: "The same as another page",
    excluded: "Excluded by a setting or rule",
    trap: "One of endless similar addresses",
    soft_404: "An error page that answers 200",
    queued: "Not crawled yet",
  };
  const EXCLUSIONS = {
    pattern: "by your exclusions",
    not_included: "outside what you included",
    omitted: "struck off",
    action: "for an action, such as add to cart",
    nofollow: "behind nofollow",
    unlinked: "that no page links to",
    stripped: "with a stripped parameter",
    max_depth: "past the limit on depth",
    max_urls: "past the limit on URLs",
    budget: "waiting for the next run",
    url_length: "with too long an address",
    redirect_limit: "after too many redirects",
  };

  const toUrls = (params) => Route.to("urls", params);
  const ownCount = () => Data.total() - (Data.summary.verdicts.external ?? 0);
  const listedCount = () => Data.summary.verdicts.listed ?? 0;
  const queuedCount = () => Data.summary.verdicts.queued ?? 0;

  function figures() {
    const { external } = Data.summary.verdicts;
    const figure = (href, tone, name, count, remark) =>
      h(
        "a.figure",
        { href },
        h("span.name", {}, tone && Parts.dot(tone), name),
        h("b", {}, number(count)),
        h("span.remark", {}, remark),
      );
    const ofSeverity = ([severity, { name, tone }]) => {
      const checks = Parts.checksOf(severity);
      const remark = checks.length ? `from ${counted(checks.length, "check")}` : "none found";
      return figure(
        Route.to("findings", { severity }),
        tone,
        name,
        Parts.countFindings(checks),
        remark,
      );
    };
    return h(
      "div.figures",
      {},
      figure(
        toUrls(),
        null,
        "URLs on the site",
        ownCount(),
        external ? `and ${number(external)} external` : "met in this crawl",
      ),
      figure(
        toUrls({ verdict: "listed" }),
        "good",
        isPublished() ? "In the sitemap" : "Would be in the sitemap",
        listedCount(),
        `${percent(listedCount(), ownCount())} of the site`,
      ),
      Object.entries(Parts.SEVERITIES).map(ofSeverity),
    );
  }

  function priorities() {
    const { checks, passed } = Data.summary;
    const item = (check) =>
      h(
        "a.priority",
        { href: Route.to("findings", { check: check.id }) },
        Parts.severityTag(check.severity),
        h("span.label", {}, check.title),
        h("span.remark", {}, Parts.stake(check)),
        h("span.count", {}, number(check.findings)),
      );
    if (!checks.length)
      return card(
        "What to fix first",
        "",
        h("p.empty", {}, `Nothing: ${counted(passed.length, "check")} passed.`),
      );
    return card(
      "What to fix first",
      h("a", { href: "#findings" }, "All findings"),
      checks.slice(0, TOP_CHECKS).map(item),
    );
  }

  function verdicts() {
    const { verdicts: counts, labels } = Data.summary;
    const item = (verdict) => ({
      label: REASONS[verdict] ?? labels[verdict],
      count: counts[verdict] ?? 0,
      tone: Parts.verdictTone(verdict),
      href: toUrls({ verdict }),
    });
    const reasons = Object.keys(counts)
      .filter((verdict) => verdict !== "listed" && verdict !== "external")
      .map(item);
    return card(
      "The sitemap, and what it leaves out",
      "",
      Charts.stack([item("listed"), ...reasons]),
      h(
        "p.ends",
        {},
        h(
          "a",
          { href: toUrls({ verdict: "listed" }) },
          h("b", {}, number(listedCount())),
          isPublished() ? " in the sitemap" : " would be in the sitemap",
        ),
        h(
          "a",
          { href: toUrls({ verdict: "left-out" }) },
          h("b", {}, number(ownCount() - listedCount() - queuedCount())),
          " left out",
        ),
      ),
      reasons.length
        ? Charts.bars(reasons, ownCount())
        : h("p.empty", {}, "No URL of the site is left out."),
      exclusions(),
    );
  }

  function exclusions() {
    const named = Object.entries(Data.summary.exclusions)
      .filter(([rule]) => rule in EXCLUSIONS)
      .sort(([, a], [, b]) => b - a)
      .map(([rule, count]) => `${number(count)} ${EXCLUSIONS[rule]}`);
    return named.length > 0 && h("p.remark.causes", {}, `Among the excluded: ${named.join("; ")}.`);
  }

  function statuses() {
    const name = (status) =>
      status
        ? `${status} ${STATUS_NAMES[status] ?? ""}`
        : status === 0
          ? "No response"
          : "Not requested";
    const items = [...Data.summary.statuses]
      .sort(([a], [b]) => (a || 1000) - (b || 1000))
      .map(([status, count]) => ({
        label: name(status),
        count,
        tone: Parts.statusTone(status),
        href: toUrls({ status: status ?? "none" }),
      }));
    return card("Status codes", "", Charts.bars(items));
  }

  function depths() {
    const { depths: bands, unlinked } = Data.summary;
    const item = (band) => {
      const label = `${band.from}${band.below ? "" : "+"}`;
      return {
        label,
        name: `Depth ${label}`,
        count: band.count,
        tone: "info",
        href: toUrls({ depth: Query.rangeOf(band) }),
      };
    };
    const aside = unlinked
      ? h("a", { href: toUrls({ depth: "none" }) }, `${number(unlinked)} with no path`)
      : "Clicks from the start";
    return card("Depth", aside, Charts.columns(bands.map(item)));
  }

  function times() {
    const { times: bands, median_time } = Data.summary;
    const item = (band) => ({
      label: band.below ? `<${band.below / 1000}` : `${band.from / 1000}+`,
      name: band.below ? `Under ${Format.time(band.below)}` : `${Format.time(band.from)} or more`,
      count: band.count,
      tone: band.from >= 1000 ? "warn" : "info",
      href: toUrls({ time: Query.rangeOf(band) }),
    });
    const aside = median_time === null ? "" : `In seconds · median ${Format.time(median_time)}`;
    return card("Response time", aside, Charts.columns(bands.map(item)));
  }

  function trend() {
    const { runs } = Data.summary;
    const when = (run) =>
      Format.moment(run.finished_at) +
      (run.outcome in UNPUBLISHED ? ` (${UNPUBLISHED[run.outcome]})` : "");
    const tally = (run) =>
      ["listed", "added", "removed", "changed"]
        .map((kind) => `${number(run[kind])} ${kind}`)
        .join(", ");
    const line = (run) => Parts.line(when(run), tally(run));
    const point = (run) => ({
      label: Format.day(run.finished_at),
      name: `${when(run)}: ${tally(run)}`,
      count: run.listed,
      tone: run.outcome in UNPUBLISHED ? "warn" : "good",
    });
    return card(
      "The sitemap over time",
      h("a", { href: toUrls({ verdict: "listed" }) }, counted(runs.length, "run")),
      Charts.trend(runs.map(point)),
      Route.expanding(
        Parts.disclosure(".runs", "Each run's changes", () =>
          Parts.paged(runs.toReversed(), line, { key: "runs" }),
        ),
        "runs",
      ),
    );
  }

  function changes() {
    const { runs, changes: named } = Data.summary;
    const tones = { added: "good", removed: "bad", changed: "info" };
    const example = ({ url, reason }) => h("li", { title: reason }, Parts.shortAddress(url));
    const group = ([kind, tone]) =>
      h(
        "a.change",
        { href: toUrls({ change: kind, verdict: "all" }) },
        h("span.name", {}, Parts.dot(tone), kind),
        h("b", {}, number(runs.at(-1)[kind])),
        h("ul", {}, named[kind].map(example)),
      );
    return card(
      "Changes to the sitemap",
      isPublished() ? "In this run" : "If this run were published",
      h("div.changes", {}, Object.entries(tones).map(group)),
    );
  }

  function history() {
    if (!Data.summary.is_finished) return null;
    return Data.summary.runs.length > 1
      ? h("div.cards.two", {}, trend(), changes())
      : h(
          "p.empty",
          {},
          "This is the first run. From the next one on, the trend and the changes appear here.",
        );
  }

  /** It is also the first page of the printed report. */
  const front = () => [
    figures(),
    h("div.notices", {}, Coverage.notices(), Parts.auditNotice(), Parts.limitNotice()),
    h("div.cards.two", {}, priorities(), verdicts()),
    h("div.cards.three", {}, statuses(), depths(), times()),
  ];

  function draw() {
    const button = h(
      "button.print",
      { type: "button", onclick: () => print() },
      "Print or save as PDF",
    );
    return [front(), history(), button];
  }

  return { front, draw };
})();

Views.add("overview", {
  label: "Overview",
  place: 20,
  draw: Overview.draw,
});
