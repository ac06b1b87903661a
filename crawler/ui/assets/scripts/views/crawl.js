"use strict";

/** A site's crawl as it goes, whoever runs it. */
(() => {
  const { h } = Dom;
  const LIVE_MS = 1000;
  const IDLE_MS = 3000; // a scheduled run may start at any time
  const RATE_SECONDS = 10;
  let panel = null; // it outlasts a redrawing of the page, and so do its focus and its message
  let summarised; // the point of the crawl that the other views have been told of

  /** URLs a second, over the last few looks; null until there are two. */
  function rateMeter() {
    let looks = [];
    return ({ stage, figures, now }) => {
      if (stage !== "crawling") looks = [];
      if (stage !== "crawling") return null;
      looks = looks.filter(({ crawl, at }) => crawl === figures.crawl && at > now - RATE_SECONDS);
      looks.push({ crawl: figures.crawl, at: now, fetched: figures.fetched });
      const [{ at, fetched }] = looks;
      return now - at > 0.9 ? Math.max(0, figures.fetched - fetched) / (now - at) : null;
    };
  }

  /** A place that is drawn anew only when its `key` changes, and keeps the keyboard's focus. */
  function slot(selector, attributes) {
    const element = h(selector, attributes);
    let shown;
    function put(key, draw) {
      if (shown === (shown = JSON.stringify(key))) return;
      const focused = element.contains(document.activeElement) && document.activeElement;
      const content = key ? draw() : null;
      Dom.fill(element, content);
      element.hidden = !content;
      if (!focused) return;
      const controls = [...element.querySelectorAll("button, a[href]")];
      const same = controls.findLast((each) => each.ariaLabel === focused.ariaLabel);
      (same ?? document.getElementById("view")).focus({ preventScroll: true });
    }
    return { element, put };
  }

  function makePanel() {
    const slots = {
      heading: slot("div.stage", { role: "status" }),
      actions: slot("div.actions"),
      reasons: slot("div.stacked", { role: "alert" }),
      message: slot("div.stacked", { role: "status" }),
      figures: slot("div"),
      questions: slot("div"),
      verdicts: slot("div.filled"),
      families: slot("div.filled"),
      latest: slot("div"),
      warnings: slot("div"),
    };
    const at = Object.fromEntries(Object.entries(slots).map(([name, s]) => [name, s.element]));
    const progress = h("progress", { "aria-label": "Share of the known URLs that is fetched" });
    const content = [
      h("section.card.crawl", {}, h("div.ends", {}, at.heading, at.actions), progress, at.reasons),
      [at.message, at.figures, at.questions, h("div.cards.pair", {}, at.verdicts, at.families)],
      [at.latest, at.warnings],
    ];
    const rateOf = rateMeter();
    let timer, status, isBusy, isLost;
    let turn = 0; // an answer counts only if nothing has been asked since

    const tell = (tone, text) =>
      slots.message.put(text && [tone, text], () => h(`p.notice.${tone}`, {}, CrawlWords.of(text)));

    async function ask(request) {
      const mine = ++turn;
      clearTimeout(timer);
      try {
        const answer = await request();
        if (mine === turn) show(answer);
      } finally {
        if (mine === turn) timer = setTimeout(look, status?.is_running ? LIVE_MS : IDLE_MS);
      }
    }

    async function look() {
      try {
        await ask(() => (document.hidden && status ? null : Api.get("crawl")));
        if (isLost) tell();
        isLost = false;
      } catch (error) {
        isLost = true;
        tell("bad", error.message);
      }
    }

    async function send(button, command, done) {
      if (isBusy) return;
      isBusy = true;
      button.ariaDisabled = "true";
      try {
        await ask(() => Api.post("crawl", command));
        tell("good", done);
      } catch (error) {
        tell("bad", error.message);
      }
      isBusy = false;
      button.ariaDisabled = null;
    }

    function button(selector, label, command, { name, question, done } = {}) {
      const onclick = ({ currentTarget }) =>
        (!question || confirm(question)) && send(currentTarget, command, done);
      return h(selector, { type: "button", onclick, "aria-label": name }, label);
    }

    function leaveOut(patterns, question) {
      const names = patterns.map(Format.address);
      const done = `Left out from now on: \`${names.join("`, `")}\`. To take that back, change --exclude.`;
      const name = `Leave out ${names.join(", ")}`;
      return button("button", "Leave out", { exclude: patterns }, { name, question, done });
    }

    function actions({ stage, is_running, is_elsewhere, is_publishing, figures }, offered) {
      const link = (selector, view, label) =>
        offered.includes(view) && h(selector, { href: `#${view}` }, label);
      if (is_elsewhere || is_publishing || stage === "finishing") return null;
      if (is_running) return button("button", "Pause", { action: "pause" });
      const again = figures && !figures.is_finished ? "Resume" : "Try again";
      // The last stands where Pause did, so a late or second click on that must do no harm.
      return {
        new: [button("button.primary", "Start the crawl", {})],
        paused: [
          button("button", "Start over", { action: "restart" }),
          button("button.primary", "Resume", {}),
        ],
        failed: [link("a.button", "settings", "Settings"), button("button.primary", again, {})],
        finished: [
          button("button", "Crawl again", {}),
          link("a.button", "publish", "Review and publish"),
          link("a.button.primary", "overview", "See the results"),
        ],
      }[stage];
    }

    function show(answer) {
      if (!answer) return;
      status = answer;
      const { stage, is_running, is_elsewhere, is_publishing, reasons, questions, result } = status;
      const figures = stage === "failed" && status.figures?.is_finished ? null : status.figures;
      const isOpen = figures && !figures.is_finished && stage !== "finishing";
      const change = is_elsewhere || is_publishing ? null : leaveOut;
      const offered = Views.offered().map(({ name }) => name);
      const who = [stage, is_elsewhere, is_publishing];
      const rate = rateOf(status);
      const ended = stage === "finished" && [figures.progressed_at, result?.outcome];
      slots.heading.put([who, ended], () => CrawlParts.heading(status));
      slots.actions.put([who, offered], () => actions(status, offered));
      slots.reasons.put(reasons.length && [stage, reasons], () => CrawlParts.reasons(status));
      progress.hidden = !is_running && !isOpen;
      if (isOpen) progress.value = figures.fetched / Math.max(1, figures.fetched + figures.queued);
      else progress.removeAttribute("value");
      slots.figures.put(figures && [figures, is_running && status.now], () =>
        CrawlParts.figures(status, rate),
      );
      slots.questions.put(questions.length && questions, () =>
        CrawlParts.questions(questions, change),
      );
      slots.verdicts.put(figures?.counts.length && [figures.counts, figures.is_finished], () =>
        CrawlParts.verdicts(figures),
      );
      // A list holds still for the reader, or a click could leave out the wrong family.
      if (isBusy || !isOpen || !at.families.querySelector("button:hover"))
        slots.families.put(isOpen && [figures.families, !change], () =>
          CrawlParts.families(figures.families, change),
        );
      if (!isOpen || !at.latest.querySelector("a:hover, a:focus-visible"))
        slots.latest.put(isOpen && figures.latest.length && figures.latest, () =>
          CrawlParts.latest(figures),
        );
      slots.warnings.put(result?.warnings.length && result.warnings, () =>
        CrawlParts.warnings(result.warnings),
      );
      tellOtherViews(status);
    }

    return {
      content,
      start: () => (status ? show(status) : ask(() => Api.get("crawl"))),
      close() {
        turn += 1;
        clearTimeout(timer);
      },
    };
  }

  /** They are offered once there is a crawl, and load their figures anew at each of its stops. */
  function tellOtherViews({ is_running, figures }) {
    if (!figures) return;
    const point = [figures.crawl, is_running || figures.progressed_at, figures.is_finished].join();
    const isBehind = Data.summary?.is_finished !== figures.is_finished;
    const isNews = summarised ? point !== summarised && (isBehind || !is_running) : isBehind;
    summarised = point;
    if (isNews) Main.refresh();
  }

  Views.add("crawl", {
    label: "Crawl",
    place: 10,
    isOffered: () => Api.site !== null,
    isHome: () => !Data.summary?.is_finished,
    async draw() {
      if (!Data.summary) document.getElementById("site").textContent = Api.site;
      const { start, content } = (panel ??= makePanel());
      await start();
      return content;
    },
    leave() {
      if (Route.current().view === "crawl") return;
      panel?.close();
      panel = null;
    },
  });
})();
