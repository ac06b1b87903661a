"use strict";

/** Printing the overview or the findings gives the whole audit, as a document to hand over. */
(() => {
  const { h } = Dom;
  const { number, counted } = Format;
  const short = Parts.shortAddress;

  function example({ subject, detail, source, count }) {
    const others = count > 1 ? ` and ${counted(count - 1, "other page")}` : "";
    const where = source && (count > 1 || source !== subject) && `on ${short(source)}${others}`;
    return h("li", {}, Parts.line(short(subject), [detail, where].filter(Boolean).join(" · ")));
  }

  function finding(check) {
    const more = check.findings - check.examples.length;
    const fact = (name, ...value) => [h("dt", {}, name), h("dd", {}, value)];
    return h(
      "article",
      {},
      h(
        "header",
        {},
        Parts.severityTag(check.severity),
        h("h3", {}, check.title),
        h("span.remark", {}, `${counted(check.findings, "finding")} ${Parts.stake(check)}`),
      ),
      h(
        "dl",
        {},
        fact("Why it matters", check.why),
        fact("How to fix it", check.fix),
        fact(
          more ? "Examples" : "Where",
          h("ul", {}, check.examples.map(example)),
          more > 0 && h("p.remark", {}, `and ${number(more)} more`),
        ),
      ),
    );
  }

  function ofSeverity([severity, { name, advice }]) {
    const checks = Parts.checksOf(severity);
    const title = h("h2", {}, name, h("span.remark", {}, advice));
    return checks.length > 0 && h("section.chapter", {}, title, checks.map(finding));
  }

  function scope() {
    const { passed, unchecked } = Data.summary;
    const title = (text, count) => h("h2", {}, text, h("span.remark", {}, counted(count, "check")));
    return [
      passed.length > 0 &&
        h(
          "section.appendix",
          {},
          title("Passed", passed.length),
          h("p", {}, `None of these was found: ${passed.join(" · ")}`),
        ),
      unchecked.length > 0 &&
        h(
          "section.appendix",
          {},
          title("Not checked", unchecked.length),
          h("p", {}, "These were switched off, or the site had nothing for them to test."),
        ),
    ];
  }

  /** Findings that the reader has opened are printed as they are on screen. */
  function isWanted() {
    const { view } = document.body.dataset;
    const isClosed = !document.querySelector("main details[open]");
    return Data.summary?.checks && (view === "overview" || (view === "findings" && isClosed));
  }

  const remove = () => document.querySelector(".printed")?.remove();

  addEventListener("afterprint", remove);
  addEventListener("beforeprint", () => {
    remove();
    if (!isWanted()) return;
    const chapters = Object.entries(Parts.SEVERITIES).map(ofSeverity);
    const front = h("div.front", {}, Overview.front());
    document.getElementById("view").after(h("div.printed", {}, front, chapters, scope()));
  });
})();
