"use strict";

/** The checks by severity. A check opens to its findings, and a finding to the pages to edit. */
const Findings = (() => {
  const { h } = Dom;
  const { number, counted } = Format;
  const ORDERS = {
    "": { name: "What to fix first", weight: () => 0 },
    pages: { name: "Most pages", weight: (check) => check.pages },
    findings: { name: "Most findings", weight: (check) => check.findings },
  };

  const expanding = (key, ...parts) => Route.expanding(Parts.disclosure(...parts), key);
  const quoted = (text) => text && `“${text}”`;

  /** It may be any text, such as a title, or a pattern that stands for many pages. */
  function subjectOf({ subject, is_crawled: isCrawled }) {
    if (isCrawled) return Parts.reference(subject);
    if (!/^https?:\/\/\S+$/.test(subject)) return subject;
    const short = Parts.shortAddress(subject);
    return subject.includes("*") ? Format.address(subject) : Dom.outward(subject, short);
  }

  /** What is wrong and, on one page, the text of the link. */
  const remarkOn = ({ detail, text, clicks }) =>
    [detail, quoted(text), clicks && counted(clicks, "click")].filter(Boolean).join(" · ");

  const findingLine = (finding) => Parts.line(subjectOf(finding), remarkOn(finding));

  function withSources(finding, key) {
    const { subject, count, only } = finding;
    if (count === 0 || only === subject) return findingLine(finding);
    const source = ({ url, title, text }) =>
      Parts.line(Parts.reference(url), text === null ? title : quoted(text) || null);
    const load = (...screen) => FindingsSource.sources(finding, ...screen);
    const pages = () => Parts.paged(load, source, { key, isShared: true, table: "findings" });
    const summary = only ? `Edit ${Parts.shortAddress(only)}` : `${counted(count, "page")} to edit`;
    return [findingLine(finding), expanding(key, ".sources", summary, pages)];
  }

  function downloads(check, page, outcome) {
    const command = `sitecomb export findings --check ${check.id} -o ${check.id}.csv`;
    async function save(format) {
      Dom.fill(outcome, "Preparing the file…");
      try {
        const isWhole = await FindingsSource.download(check, page, format);
        const cut = [
          "The report's limits cut this file short. For all of it, run ",
          Parts.code(command),
        ];
        Dom.fill(outcome, !isWhole && cut);
      } catch (error) {
        Dom.fill(outcome, error.message);
      }
    }
    return Object.entries(FindingsSource.formats).map(([format, name]) =>
      h("button", { type: "button", onclick: () => save(format) }, `Download ${name}`),
    );
  }

  /** With `page`, only the findings that are to be fixed there. */
  function explanation(check, page) {
    const key = check.id;
    const load = (...screen) => FindingsSource.ofCheck(check, page, ...screen);
    const item = page ? findingLine : (finding, n) => withSources(finding, `${key}.${n + 1}`);
    const toTable = Route.to("urls", { check: check.id });
    const outcome = h("p.outcome", { "aria-live": "polite" });
    return h(
      "div.explanation",
      {},
      h(
        "div.advice",
        {},
        h("div", {}, h("h3", {}, "Why it matters"), h("p", {}, check.why)),
        h("div", {}, h("h3", {}, "How to fix it"), h("p", {}, check.fix)),
      ),
      h(
        "p.ends",
        {},
        Parts.code(check.id),
        !page &&
          check.pages > 0 &&
          h("a", { href: toTable }, "Show the pages to edit in the table"),
        h("span.downloads", {}, downloads(check, page, outcome)),
      ),
      outcome,
      Parts.paged(load, item, { key, isShared: true, table: "findings" }),
    );
  }

  function group(severity, order) {
    const { name, tone, advice } = Parts.SEVERITIES[severity];
    const { weight } = Object.hasOwn(ORDERS, order) ? ORDERS[order] : ORDERS[""];
    const checks = Parts.checksOf(severity).sort((a, b) => weight(b) - weight(a));
    const item = (check) =>
      expanding(
        check.id,
        ".check",
        [
          h("span.label", {}, check.title),
          h("span.remark", {}, Parts.stake(check)),
          Parts.tag(tone, number(check.findings)),
        ],
        () => explanation(check),
      );
    if (!checks.length) return Parts.card([Parts.dot(tone), name], "None found");
    return Parts.card(
      [Parts.dot(tone), name],
      `${advice} · ${counted(Parts.countFindings(checks), "finding")}`,
      checks.map(item),
    );
  }

  function passed() {
    const titles = Data.summary.passed;
    const list = () =>
      h(
        "ul.passed",
        {},
        titles.map((title) => h("li", {}, title)),
      );
    const summary = h("span.label", {}, `${counted(titles.length, "check")} found nothing`);
    return (
      titles.length > 0 &&
      Parts.card([Parts.dot("good"), "Passed"], "", expanding("passed", ".check", summary, list))
    );
  }

  /** Each reason once, the most common first. */
  function unchecked() {
    const checks = Data.summary.unchecked;
    const reasons = [...Map.groupBy(checks, ([, why]) => why)].sort(
      (a, b) => b[1].length - a[1].length,
    );
    const reason = ([why, alike]) =>
      h("li", {}, Parts.line(alike.map(([title]) => title).join(" · "), `Not checked: ${why}`));
    const list = () => h("ul.lines.explanation", {}, reasons.map(reason));
    const label = `${counted(checks.length, "check")} did not run, or had nothing to test`;
    const summary = h("span.label", {}, label);
    return (
      checks.length > 0 &&
      Parts.card(
        [Parts.dot("quiet"), "Not checked"],
        "",
        expanding("unchecked", ".check", summary, list),
      )
    );
  }

  const toAll = () => h("a", { href: "#findings" }, "All findings");

  async function onOnePage(check, page) {
    const { total, is_cut: isCut } = await FindingsSource.ofCheck(check, page, 0, 0);
    const title = [`${check.title} on `, Parts.reference(page)];
    const count = `${counted(total, "finding")}${isCut ? " or more" : ""}`;
    const card = Parts.card(title, count, explanation(check, page));
    return [h("div.one-page", {}, card), h("p", {}, toAll())];
  }

  function byCheck({ severity, order = "" }) {
    const all = Object.keys(Parts.SEVERITIES);
    const isNarrowed = all.includes(severity);
    const groups = (by) => (isNarrowed ? [severity] : all).map((each) => group(each, by));
    const cards = h("div.cards", {}, groups(order));
    const option = ([value, { name }]) =>
      h("option", { value, selected: value === order && "" }, name);
    function reorder({ target }) {
      Route.keep({ order: target.value });
      Dom.fill(cards, groups(target.value));
    }
    const select = h(
      "select",
      { name: "order", onchange: reorder },
      Object.entries(ORDERS).map(option),
    );
    const ordering = Data.summary.checks.length > 1 && h("label", {}, "Order ", select);
    return [
      !isNarrowed && Parts.auditNotice(),
      (isNarrowed || ordering) && h("div.ordering", {}, isNarrowed && toAll(), ordering),
      cards,
      !isNarrowed && [passed(), unchecked()],
    ];
  }

  function keepScroll() {
    const { view, open } = Route.current();
    if (view === "findings" && !open) Route.keep({ at: Math.round(scrollY) || null });
  }

  function draw(params) {
    const check = Data.summary.checks.find(({ id }) => id === params.check);
    if (Number(params.at) > 0) Route.memory().scrollY ??= Number(params.at);
    addEventListener("scroll", keepScroll);
    if (check && params.page) return onOnePage(check, params.page);
    if (check) Route.keep({ check: null, expand: `${params.expand ?? ""} ${check.id}`.trim() });
    return byCheck(params);
  }

  const leave = () => removeEventListener("scroll", keepScroll);

  return { draw, leave, subjectOf, remarkOn };
})();

Views.add("findings", { label: "Findings", place: 30, draw: Findings.draw, leave: Findings.leave });
