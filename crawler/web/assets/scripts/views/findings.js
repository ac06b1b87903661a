"use strict";

/** The checks by severity. A check opens to its findings, and a finding to the pages to edit. */
const Findings = (() => {
  const { h } = Dom;
  const { number, counted } = Format;

  function finding({ subject, detail, count, clicks, sources }) {
    const stake = clicks ? ` · ${counted(clicks, "click")}` : "";
    const line = Parts.line(Parts.reference(subject), detail + stake);
    if (count === 0 || (count === 1 && sources[0] === subject)) return line;
    const pages = () =>
      Parts.paged(sources, (row) => Parts.source(row, subject), count, "findings");
    const only = count === 1 && Data.urls.path[sources[0]];
    const summary = only ? `Edit ${Format.address(only)}` : `${counted(count, "page")} to edit`;
    return [line, Parts.disclosure(".sources", summary, pages)];
  }

  function explanation(check) {
    const found = Data.findings(check).then((all) =>
      Parts.paged(all, finding, check.findings, "findings"),
    );
    const toTable = Route.to("urls", { check: check.id });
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
        check.pages > 0 && h("a", { href: toTable }, "Show the pages to edit in the table"),
      ),
      Dom.later("div", found),
    );
  }

  function group(severity, openId) {
    const { name, tone, advice } = Parts.SEVERITIES[severity];
    const checks = Parts.checksOf(severity);
    const item = (check) =>
      Parts.disclosure(
        ".check",
        [
          h("span.label", {}, check.title),
          h("span.remark", {}, Parts.stake(check)),
          Parts.tag(tone, number(check.findings)),
        ],
        () => explanation(check),
        check.id === openId,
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
      Parts.card([Parts.dot("good"), "Passed"], "", Parts.disclosure(".check", summary, list))
    );
  }

  function unchecked() {
    const checks = Data.summary.unchecked;
    const list = () => checks.map(([title, why]) => Parts.line(title, `Not checked: ${why}`));
    const label = `${counted(checks.length, "check")} did not run, or had nothing to test`;
    return (
      checks.length > 0 &&
      Parts.card("Not checked", "", Parts.disclosure(".check", h("span.label", {}, label), list))
    );
  }

  function draw({ check, severity }) {
    const severities = Object.keys(Parts.SEVERITIES);
    if (severities.includes(severity)) {
      return [group(severity, check), h("p", {}, h("a", { href: "#findings" }, "All findings"))];
    }
    const found = severities.map((each) => group(each, check));
    return [Parts.auditNotice(), found, passed(), unchecked()];
  }

  return { draw };
})();

Views.add("findings", {
  label: "Findings",
  place: 30,
  draw: (params) => Data.loadUrls().then(() => Findings.draw(params)),
});
