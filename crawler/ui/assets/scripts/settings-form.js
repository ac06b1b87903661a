"use strict";

/** A form of settings, as the server describes them. It tells only of the fields that changed. */
const SettingsForm = (() => {
  const { h } = Dom;
  const idOf = (key) => `setting-${key}`;
  const lines = (text) =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const withCode = (text) => text.split("`").map((part, n) => (n % 2 ? Parts.code(part) : part));

  const typing = ({ key }) => ({
    id: idOf(key),
    "aria-describedby": `${idOf(key)}-error ${idOf(key)}-help`,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  // "new-password" keeps a browser from filling in one that it has saved.
  const concealed = { type: "password", autocomplete: "new-password" };
  const checkbox = (isOn, more) => h("input", { type: "checkbox", checked: isOn && "", ...more });

  /** Each gives its element, and a function that reads its value. */
  const CONTROLS = {
    switch(field) {
      const box = checkbox(field.value, typing(field));
      return [box, () => box.checked];
    },
    choices(field) {
      const boxes = field.options.map((value) => checkbox(field.value.includes(value), { value }));
      const labels = boxes.map((box) => h("label", {}, box, box.value));
      const read = () => boxes.filter((box) => box.checked).map((box) => box.value);
      return [h("div.choices", {}, labels), read];
    },
    lines(field) {
      const rows = Math.min(Math.max(2, field.value.length + 1), 8);
      const area = h("textarea", { ...typing(field), rows, placeholder: field.placeholder });
      area.value = field.value.join("\n");
      return [area, () => lines(area.value)];
    },
    text(field) {
      const { value, placeholder } = field;
      const input = h("input", { ...typing(field), value, placeholder });
      return [input, () => input.value.trim()];
    },
    login(field) {
      const named = (name) => ({ placeholder: name, "aria-label": name });
      const user = h("input", { ...typing(field), ...named("User") });
      const password = h("input", { ...concealed, ...named("Password") });
      const read = () => (user.value || password.value ? `${user.value}:${password.value}` : "");
      return [h("div.pair", {}, user, password), read];
    },
  };

  /** The page never has a stored secret, so that can only be kept, replaced or removed. */
  function storedSecret(field, control, read) {
    let stage = "kept";
    const word = h("span");
    const button = (text, next) =>
      h(
        "button",
        { type: "button", "aria-label": `${text}: ${field.label}`, onclick: () => go(next) },
        text,
      );
    const replace = button("Replace", "replaced");
    const remove = button("Remove", "removed");
    const keep = button("Keep the saved one", "kept");
    const element = h("div.secret", {}, control, h("div.actions", {}, word, replace, remove, keep));

    function show() {
      control.hidden = stage !== "replaced";
      replace.hidden = stage !== "kept" || field.is_fixed;
      remove.hidden = stage !== "kept";
      keep.hidden = stage === "kept";
      word.hidden = stage === "replaced";
      Dom.fill(
        word,
        stage === "kept" ? Parts.tag("good", "Saved") : Parts.tag("warn", "To be removed"),
      );
    }
    function go(next) {
      stage = next;
      show();
      focusIn(element);
      element.dispatchEvent(new Event("input", { bubbles: true }));
    }

    show();
    const typed = () => (stage === "replaced" && read().length ? read() : undefined);
    return [element, () => (stage === "removed" ? null : typed())];
  }

  const focusIn = (element) =>
    [...element.querySelectorAll("input, textarea, button")]
      .find((each) => each.offsetParent)
      ?.focus();

  /** `rows` gets each field's element and reader, by key. */
  function row(field, rows) {
    const id = idOf(field.key);
    let [control, read] = CONTROLS[field.control](field);
    if (field.is_secret && field.is_set) [control, read] = storedSecret(field, control, read);
    const label = h("label", { id: `${id}-label`, for: id }, field.label);
    const help = h(
      "p.remark",
      { id: `${id}-help` },
      withCode(field.help),
      field.control === "lines" && " One on each line.",
    );
    const error = h("p.error.bad", { id: `${id}-error`, role: "alert" });
    const isGroup = control.tagName === "DIV";
    const element = h(
      `div.field.as-${field.control}`,
      isGroup ? { role: "group", "aria-labelledby": label.id } : {},
      field.control === "switch" ? [control, label] : [label, control],
      error,
      help,
    );
    const tell = (text) => {
      error.textContent = text ?? "";
      for (const each of element.querySelectorAll("input, textarea"))
        each.ariaInvalid = text ? "true" : null;
    };
    element.addEventListener("input", () => tell(null));
    rows.set(field.key, { element, read, tell, initial: JSON.stringify(read()) });
    return element;
  }

  /** `form` is the server's description; `address` is what the address field starts with. */
  function make(form, address) {
    const rows = new Map();
    const trouble = h("p.notice.bad", { role: "alert", hidden: "" });

    const section = ({ title, fields }) =>
      h(
        "fieldset",
        {},
        h("legend", {}, title),
        h(
          "div.fields",
          {},
          fields.some(({ key }) => key === "render") &&
            form.rendering_problem &&
            Parts.notice(form.rendering_problem),
          fields.map((field) => row(field, rows)),
        ),
      );
    const sections = (isCommon) =>
      form.sections.filter((each) => each.is_common === isCommon).map(section);

    function reveal(key) {
      const element = rows.get(key)?.element;
      if (!element) return;
      for (let fold = element; (fold = fold.parentElement.closest("details"));) fold.open = true;
      focusIn(element);
      element.scrollIntoView({ block: "nearest" });
    }

    function changes() {
      const changed = [...rows].filter(
        ([, { read, initial }]) => JSON.stringify(read()) !== initial,
      );
      return Object.fromEntries(changed.map(([key, { read }]) => [key, read()]));
    }

    /** Runs `send`, and puts what it throws beside the fields that are to blame. */
    async function submit(element, send) {
      if (element.ariaBusy) return;
      element.ariaBusy = "true";
      trouble.hidden = true;
      for (const { tell } of rows.values()) tell(null);
      try {
        await send();
      } catch (error) {
        const blamed = [...rows.keys()].filter((key) => error.cause?.fields?.[key]);
        for (const key of blamed) rows.get(key).tell(error.cause.fields[key]);
        [...blamed].reverse().forEach(reveal);
        trouble.textContent = error.message;
        trouble.hidden = blamed.length > 0;
      }
      element.ariaBusy = null;
    }

    return {
      address:
        address &&
        row({ key: "url", control: "text", placeholder: "example.com", ...address }, rows),
      common: sections(true),
      further: h("details.further", {}, h("summary", {}, "More settings"), sections(false)),
      trouble,
      has: (key) => rows.has(key),
      changes,
      reveal,
      submit,
    };
  }

  return { make };
})();
