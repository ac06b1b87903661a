"use strict";

/** Reviewing the latest crawl, and publishing or downloading just that. */
(() => {
  const { h } = Dom;
  const { button, attempt } = Decisions;
  const POLL_MS = 1500;
  const LARGE = 100_000; // pages
  const PATIENCE = "The download starts once the files are written, which may take a minute.";
  const HOOK =
    "The app runs no commands. This site’s on-publish command is left for the next scheduled " +
    "run, or run in a terminal, that passes the guard.";
  const DOUBT =
    "This often means that the site had a fault during the crawl. Go on only if you expect it.";
  const UPLOAD = "If your web server does not serve that folder, upload its files to the site.";

  let leave = () => {};

  const say = (...text) => h("p", {}, text);
  const notice = (tone, title, ...content) =>
    h(`div.notice.${tone}`, {}, h("b", {}, title), content);
  const bullets = (lines) =>
    lines.length > 0 &&
    h(
      "ul.reasons",
      {},
      lines.map((line) => h("li", {}, line)),
    );

  function downloads({ mark, listed, can_download }, outlet) {
    const onclick = () => listed > LARGE && Dom.fill(outlet, say(PATIENCE));
    const link = (format, label) =>
      h(
        "a.beside",
        { href: Api.address("sitemap", { mark, format }), download: "", onclick },
        label,
      );
    return can_download ? [link("xml", "Download XML"), link("txt", "Download text")] : [];
  }

  /** What a publish that has ended has to say. */
  function report({ outcome, listed, reasons, warnings, error_after_publish: late, ...result }) {
    if (outcome !== "published" && outcome !== "unchanged")
      return notice("bad", "Nothing was published.", bullets([...reasons, ...warnings]));
    return notice(
      late ? "warn" : "good",
      outcome === "published"
        ? `Published ${Format.counted(listed, "page")}.`
        : "The files were right already.",
      late && say(late),
      result.sitemap_url && say("It belongs at ", Dom.outward(result.sitemap_url)),
      result.robots_line && say("Add this line to robots.txt: ", Parts.code(result.robots_line)),
      bullets(warnings),
    );
  }

  /** Where things stand, in words. */
  function standing({
    stage,
    reason,
    listed,
    published,
    objections,
    folder,
    has_hook,
    hook_is_due,
  }) {
    const hook =
      (hook_is_due || (has_hook && stage === "ready")) &&
      h(hook_is_due ? "p.notice.warn" : "p.remark", {}, HOOK);
    if (stage === "published") {
      const files = folder && [" It is in ", Parts.code(folder), ". ", !has_hook && UPLOAD];
      return [say("The published sitemap is that of this crawl.", files), hook];
    }
    if (stage !== "ready") return [say(reason), hook];
    if (!listed) return say("No page can be listed, so there is no sitemap to publish.");
    const where = folder && ["Publishing writes just this sitemap to ", Parts.code(folder), ". "];
    return [
      say(where, published > 0 && !objections.length && "The guard has no objection."),
      reason && notice("warn", reason),
      objections.length > 0 &&
        notice("warn", "The guard would hold this back.", bullets(objections)),
      hook,
    ];
  }

  async function draw() {
    const [figures, changes, controls] = [h("div.part"), h("div.part"), h("div.standing")];
    const [outlet, crawled] = [h("div.outlet", { role: "status" }), h("span")];
    const [strikeCard, addCard] = [Decisions.strikeCard(), Decisions.addCard()];
    const card = Parts.card("Publish", crawled, outlet, controls);
    const decide = h("div.cards.two", {}, strikeCard.element, addCard.element);
    const root = h("div.publish", { tabindex: -1 }, figures, card, changes, decide);
    const stop = new AbortController();
    let preview, decided, timer, latest;
    let doing = null; // in words
    let hasNews = false; // a decision came meanwhile
    leave = () => (stop.abort(), clearTimeout(timer));

    /** A control that goes must not drop the keyboard's place to the top of the page. */
    function put(part, ...content) {
      const hadFocus = part.contains(document.activeElement);
      Dom.fill(part, content);
      if (hadFocus) root.focus({ preventScroll: true });
    }

    async function load() {
      const mine = (latest = {});
      const loaded = await Promise.all([Api.get("review"), Api.get("decisions")]);
      if (mine !== latest || stop.signal.aborted) return;
      const wasBusy = preview?.stage === "busy";
      if (wasBusy && loaded[0].stage === "busy") return poll();
      if (wasBusy) Main.forgetFigures();
      [preview, decided] = loaded;
      if (preview.stage === "busy") poll();
      const isCurrent = preview.stage === "ready" || preview.stage === "published";
      crawled.textContent = preview.crawled_at
        ? `Crawled ${Format.moment(preview.crawled_at)}`
        : "";
      put(figures, isCurrent && PublishChanges.figures(preview));
      put(changes, preview.stage === "ready" && PublishChanges.card(preview, decided));
      showControls();
      showDecisions();
    }

    function poll() {
      clearTimeout(timer);
      timer = setTimeout(() => attempt(outlet, load), POLL_MS);
    }

    function showDecisions() {
      strikeCard.show(decided, preview.struck);
      addCard.show(decided);
    }

    function nextStep() {
      if (preview.stage === "outdated") return button(".primary", "Update the preview", apply);
      if (preview.stage === "published") return null;
      if (preview.stage !== "ready") return h("a.beside", { href: "#crawl" }, "Go to the crawl");
      const { mark, listed } = preview;
      return listed > 0 && button(".primary", "Publish", () => publish(mark, false));
    }

    function showControls() {
      const actions = [nextStep(), ...downloads(preview, outlet)].filter(Boolean);
      if (doing) put(controls, say(doing));
      else put(controls, standing(preview), actions.length > 0 && h("div.actions", {}, actions));
      figures.classList.toggle("past", Boolean(doing) || preview.stage === "outdated");
      changes.inert = Boolean(doing);
    }

    async function run(label, work) {
      doing = label;
      put(outlet);
      showControls();
      await attempt(outlet, work);
      Main.forgetFigures();
      await attempt(outlet, load);
      doing = null;
      showControls();
      if (hasNews && !stop.signal.aborted) await apply();
    }

    async function apply() {
      hasNews = Boolean(doing);
      if (doing || preview.stage === "busy") return;
      await run("Applying your changes. Only new addresses are fetched.", async () => {
        const result = await Api.post("review");
        if (["failed", "unfinished"].includes(result?.outcome))
          throw new Error(result.reasons.join("\n"));
      });
    }

    async function publish(mark, force) {
      let result;
      await run("Publishing…", async () => (result = await Api.post("publish", { mark, force })));
      if (result?.outcome === "held_back") askToForce(mark, result.reasons);
      else if (result) put(outlet, report(result));
    }

    function askToForce(mark, reasons) {
      const keep = button("", "Keep the published sitemap", showControls);
      const force = button("", "Publish anyway", () => publish(mark, true));
      const choice = h("div.actions", {}, keep, force);
      const question = notice(
        "bad",
        "Held back. Nothing was published.",
        bullets(reasons),
        say(DOUBT),
        choice,
      );
      question.role = "alert";
      put(controls, question);
      keep.focus();
    }

    function onDecided({ detail }) {
      decided = detail.decided;
      showDecisions();
      if (!detail.waits) return apply();
      const reason = "Your latest changes are saved, and not yet applied to this preview.";
      preview = { ...preview, stage: "outdated", reason, can_download: false };
      showControls();
    }

    await load();
    addEventListener("decided", onDecided, { signal: stop.signal });
    return root;
  }

  const isOffered = () => Boolean(Data.summary);
  Views.add("publish", { label: "Publish", place: 70, draw, leave: () => leave(), isOffered });
})();
