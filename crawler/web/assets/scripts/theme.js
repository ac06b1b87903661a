"use strict";

/** Light or dark. It runs before the page is drawn, so that the other never flashes. */
(() => {
  const STORED = "sitecomb-theme";
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");

  /** A browser that allows no storage gets the system's theme at each load. */
  function stored(action) {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  }

  function use(theme = stored((storage) => storage.getItem(STORED)) ?? usual()) {
    root.dataset.theme = theme;
    document.getElementById("theme")?.setAttribute("aria-pressed", theme === "dark");
  }

  /** Back at the system's theme, the page follows the system again. */
  function toggle() {
    const theme = root.dataset.theme === "dark" ? "light" : "dark";
    stored((all) => (theme === usual() ? all.removeItem(STORED) : all.setItem(STORED, theme)));
    use(theme);
  }

  use();
  system.addEventListener("change", () => use());
  addEventListener("DOMContentLoaded", () => {
    use();
    document.getElementById("theme").addEventListener("click", toggle);
  });
})();
