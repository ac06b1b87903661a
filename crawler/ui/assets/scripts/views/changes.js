"use strict";

/** A site's open alerts, and what changed in its latest run or since a date, by cause. */
(() => {
  const { h } = Dom;
  const { counted, moment } = Format;
  const PERIODS = { "": "In the latest run", "7d": "In the last 7 days", "30d": "In the last 30 days" };
  const TONES = { added: "good", removed: "bad", changed: "info" };
  const rest = "are in the download.";

  /** Nothing is asked until the button is pressed, as a date is typed a part at a time. */
  function period(since) {
    const isDate = !Object.hasOwn(PERIODS, since);
    const option = ([value, words]) => h("option", { value }, words);
    const day = h("input", { type: "date", "aria-label": "Since this day, in UTC", required: "" });
    const choice = h(
      "select",
      { "aria-label": "Period", onchange: offerDay },
      Object.entries({ ...PERIODS, date: "Since a date" }).map(option),
    );
    function offerDay() {
      day.hidden = day.disabled = choice.value !== "date";
    }
    function onsubmit(event) {
      event.preventDefault();
      const asked = day.hidden ? choice.value : day.value;
      if (asked === since) Main.redraw();
      else Route.go(Route.to("changes", { since: asked }));
    }
    [choice.value, day.value] = isDate ? ["date", since.slice(0, 10)] : [since, ""];
    offerDay();
    return h("form.actions", { onsubmit }, choice, day, h("button", { type: "submit" }, "Show"));
  }

  function alertsCard({ alerts }) {
    const group = (alert, n) => {
      const aside = alert.since && `since ${Format.day(Date.parse(alert.since) / 1000)}`;
      return Causes.group(alert, { tone: "bad", key: `alert-${n}`, rest, aside, isUrgent: true });
    };
    return Parts.card(
      [Parts.dot(alerts.length ? "bad" : "good"), "Open alerts"],
      alerts.length ? "What has newly gone wrong" : "None",
      alerts.map(group),
    );
  }

  function sitemapCard({ sitemap, since, outcome }) {
    const isLive = since !== null || ["published", "unchanged"].includes(outcome);
    const group = (each, n) => Causes.group(each, { tone: TONES[each.kind], key: `sitemap-${n}`, rest });
    const pending = ["Not published · ", h("a", { href: "#publish" }, "Review")];
    const aside = outcome === "rolled_back" ? "Rolled back since" : pending;
    return Parts.card(
      "In the sitemap",
      sitemap.length === 0 ? "No change" : isLive ? "Published" : aside,
      sitemap.map(group),
    );
  }

  function fieldsCard({ fields }) {
    const group = (each, n) => Causes.group(each, { tone: "warn", key: `field-${n}`, rest });
    const none = "No title, canonical, status or the like has changed";
    return Parts.card("On the pages", fields.length ? counted(fields.length, "cause") : none, fields.map(group));
  }

  async function draw({ since = "" }) {
    let found;
    try {
      found = await Api.get("changes", { since });
    } catch (error) {
      return [period(since), h("p.notice.bad", { role: "alert" }, error.message)];
    }
    if (!found) return Parts.notice("No crawl of this site has finished yet.");
    const span = since ? `Since ${moment(found.since)}` : `The run of ${moment(found.finished_at)}`;
    const downloads = h("span.saves", {}, Downloads.buttons("changes", { since }));
    const unpublished = Parts.notice(
      "This site is not published yet. Alerts and changes on its pages are followed from its first publish.",
    );
    return [
      found.is_published ? alertsCard(found) : unpublished,
      h("div.actions", {}, period(since), h("span.remark", {}, span), downloads),
      sitemapCard(found),
      (found.is_published || found.fields.length > 0) && fieldsCard(found),
    ];
  }

  Views.add("changes", {
    label: "Changes",
    place: 60,
    isOffered: () => Data.summary !== null,
    isHome: () => false,
    draw,
  });
})();
