"use strict";

/** A site's settings, where they are saved, and how to run them every night. */
(() => {
  const { h } = Dom;
  let draft = null; // the view, while it has changes that are not saved
  let wasSaved = false;

  function copyable(label, text, remark) {
    const code = Parts.code(text);
    async function onclick({ target }) {
      getSelection().selectAllChildren(code);
      const copying = navigator.clipboard?.writeText(text) ?? Promise.reject();
      target.textContent = await copying.then(
        () => "Copied",
        () => "Press Ctrl+C",
      );
      setTimeout(() => (target.textContent = "Copy"), 3000);
    }
    const button = h("button", { type: "button", "aria-label": `Copy: ${label}`, onclick }, "Copy");
    return h(
      "div.copyable",
      {},
      h("h3", {}, label),
      h("div", {}, code, button),
      h("p.remark", {}, remark),
    );
  }

  const files = ({ config, out, crontab, file_only }) =>
    Parts.card(
      "Files and schedule",
      null,
      copyable("The config", config, [
        "Commands, files and folders can be set only there.",
        file_only.length > 0 && ` It also sets ${file_only.join(", ")}.`,
      ]),
      out
        ? copyable("The sitemap's folder", out, [
            "Publishing writes it here. For another folder, change ",
            Parts.code("out"),
            " in the config.",
          ])
        : Parts.notice(
            "The config has no ",
            Parts.code("out"),
            ", so the sitemap is written to whichever folder sitecomb is started in.",
          ),
      copyable("The crontab line", crontab, [
        "To crawl and publish every night, add it with ",
        Parts.code("crontab -e"),
        ".",
      ]),
    );

  function removal() {
    const trouble = h("p.error.bad", { role: "alert" });
    async function onclick() {
      try {
        if (!(await Start.remove(Api.site))) return;
        draft = null;
        location.assign("/");
      } catch (error) {
        trouble.textContent = error.message;
      }
    }
    return h("div", {}, h("button", { type: "button", onclick }, "Remove this site…"), trouble);
  }

  function editor(description, onChange) {
    const { address } = description;
    const help = "The crawl starts here.";
    const fields = SettingsForm.make(
      description,
      address !== null && { label: "Address", value: address, help },
    );
    const status = h(
      "span.remark",
      { role: "status" },
      wasSaved && "Saved. It applies from the next crawl.",
    );
    wasSaved = false;

    async function save(andCrawl) {
      const changes = fields.changes();
      const { name } = await Api.post("settings", changes);
      draft = null;
      if (andCrawl) {
        const crawl = `/sites/${encodeURIComponent(name)}/crawl`;
        await Api.post(crawl, { action: "pause" });
        await Api.post(crawl);
      }
      if (name !== Api.site)
        return location.replace(Api.pageOf(name, andCrawl ? "#crawl" : "#settings"));
      if (andCrawl) return Route.go("#crawl");
      wasSaved = true;
      Route.keep({ focus: null });
      await Main.refresh();
      document.querySelector(".saving button")?.focus({ preventScroll: true });
    }

    function onsubmit(event) {
      event.preventDefault();
      fields.submit(element, () => save(event.submitter?.value === "crawl"));
    }

    function oninput() {
      const isChanged = Object.keys(fields.changes()).length > 0;
      status.textContent = isChanged ? "Not saved yet" : "";
      onChange(isChanged);
    }

    const element = h(
      "form.settings.card",
      { onsubmit, oninput, "aria-label": "Settings" },
      fields.address &&
        h("fieldset", {}, h("legend", {}, "Site"), h("div.fields", {}, fields.address)),
      fields.common,
      Route.expanding(fields.further, "more"),
      h(
        "div.saving",
        {},
        fields.trouble,
        h(
          "div.actions",
          {},
          h("button.primary", { type: "submit" }, "Save"),
          h("button", { type: "submit", value: "crawl" }, "Save and crawl"),
          status,
        ),
      ),
    );
    return [element, fields];
  }

  async function draw({ focus }) {
    if (draft) return draft;
    const description = await Api.get("settings");
    const [form, fields] = description.sections.length
      ? editor(description, (isChanged) => (draft = isChanged ? view : null))
      : [];
    const view = h(
      "div.site-settings",
      {},
      description.problem && h("p.notice.bad", { role: "alert" }, description.problem),
      focus &&
        !fields?.has(focus) &&
        Parts.notice(Parts.code(focus), " can be set only in the config itself."),
      form,
      h("aside", {}, files(description), removal()),
    );
    if (focus) requestAnimationFrame(() => fields?.reveal(focus));
    return view;
  }

  addEventListener("beforeunload", (event) => draft && event.preventDefault());
  Views.add("settings", { label: "Settings", place: 80, draw, isOffered: () => Api.site !== null });
})();
