"use strict";

/** Adding a site by its address, and removing one. */
const Start = (() => {
  const { h } = Dom;
  const about = (name, path) => `/sites/${encodeURIComponent(name)}/${path}`;

  /** The crawl's own page tells why, if it does not start. */
  async function crawl(name) {
    await Api.post(about(name, "crawl")).catch(() => {});
    location.assign(Api.pageOf(name, "#crawl"));
  }

  function addressForm(description) {
    const fields = SettingsForm.make(description, {
      label: "Address of the site",
      value: "",
      help: "",
    });
    const input = fields.address.querySelector("input");
    Object.assign(input, { inputMode: "url", enterKeyHint: "go" });
    requestAnimationFrame(() => input.focus({ preventScroll: true }));
    input.after(h("button.primary", { type: "submit" }, "Crawl"));
    const known = h("p.notice", { role: "status", hidden: "" });

    async function add() {
      known.hidden = true;
      const { name, is_new, ignored } = await Api.post("/sites", fields.changes());
      if (is_new) return crawl(name);
      if (!ignored.length) return location.assign(Api.pageOf(name));
      const link = h("a", { href: Api.pageOf(name, "#settings") }, "Open its settings");
      Dom.fill(known, `${name} is in the list already, so these options were not saved. `, link);
      known.hidden = false;
      link.focus();
    }

    function onsubmit(event) {
      event.preventDefault();
      fields.submit(element, add);
    }

    const element = h(
      "form.settings.start",
      { onsubmit, "aria-label": "Add a site" },
      fields.address,
      known,
      fields.trouble,
      h(
        "details.options",
        {},
        h(
          "summary",
          {},
          "Options",
          h("span.remark", {}, "Unlinked sections, exclusions, a login, speed, JavaScript"),
        ),
        h(
          "div.card",
          {},
          fields.common,
          fields.further,
          h("div.actions", {}, h("button.primary", { type: "submit" }, "Crawl with these options")),
        ),
      ),
    );
    return element;
  }

  const form = () => Dom.later("div", Api.get("/settings").then(addressForm));

  async function welcome() {
    const step = (title, text) => h("li", {}, h("b", {}, title), h("p.remark", {}, text));
    return h(
      "div.welcome",
      {},
      h("h2", {}, "Which site shall we crawl?"),
      h(
        "p.lead",
        {},
        "sitecomb finds its pages, checks them, and makes a sitemap of those that search engines can index.",
      ),
      addressForm(await Api.get("/settings")),
      h(
        "ol.ahead",
        {},
        step("Watch", "Pages appear as they are found. Pause at any time."),
        step("Review", "See what to fix, and why a page was left out."),
        step("Publish", "No sitemap is written until you say so."),
      ),
    );
  }

  /** Asks first. Resolves to whether the site was removed. */
  async function remove(name) {
    const { set_aside_as } = await Api.get(about(name, "settings"));
    const consequence = set_aside_as
      ? [
          "Nothing is deleted: its crawls and its sitemap stay, and its config is renamed to ",
          Parts.code(set_aside_as),
          ".",
        ]
      : "Its settings, its crawls with their history, and the sitemap in its folder are deleted. This cannot be undone.";
    const trouble = h("p.notice.bad", { role: "alert", hidden: "" });

    async function confirm({ target }) {
      target.disabled = true;
      try {
        await Api.post(about(name, "remove"));
        dialog.close("removed");
      } catch (error) {
        Object.assign(trouble, { textContent: error.message, hidden: false });
        target.disabled = false;
      }
    }

    const dialog = h(
      "dialog.confirm",
      { "aria-labelledby": "confirm-title" },
      h("h2", { id: "confirm-title" }, `Remove ${name}?`),
      h("p", {}, consequence),
      h("p.remark", {}, "If cron crawls it every night, take its line out of your crontab too."),
      trouble,
      h(
        "div.actions",
        {},
        h("button", { type: "button", onclick: () => dialog.close() }, "Keep it"),
        h("button.danger.bad", { type: "button", onclick: confirm }, "Remove"),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener("close", resolve));
    dialog.remove();
    return dialog.returnValue === "removed";
  }

  return { form, welcome, remove };
})();
