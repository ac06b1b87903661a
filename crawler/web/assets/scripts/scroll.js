"use strict";

/** Keeps how far down the page the reader is, and goes back there as the content arrives. */
const Scroll = (() => {
  const QUIET_FRAMES = 3; // an expanded part asks for its content only after it is drawn
  let memory = null;
  let wanted = null;

  /** For while the page is between two views, when its position is nobody's. */
  const forget = () => ([memory, wanted] = [null, null]);

  /** Returns whether the reader has been at this step of the history before. */
  function restore() {
    memory = Route.memory();
    const top = memory.scrollY;
    scrollTo(0, top ?? 0);
    if (top) holdAt(top);
    return top !== undefined;
  }

  async function holdAt(top) {
    const mine = (wanted = {});
    for (let quiet = 0; quiet < QUIET_FRAMES; quiet++) {
      await new Promise(requestAnimationFrame);
      if (wanted !== mine) return;
      scrollTo(0, top);
      if (document.querySelector("main [aria-busy]")) quiet = 0;
    }
    wanted = null;
  }

  function record() {
    if (memory && !wanted) memory.scrollY = scrollY;
  }

  addEventListener("scroll", record);
  addEventListener("click", record, { capture: true }); // a scroll is told only at the next frame
  for (const input of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(input, () => (wanted = null), { passive: true });
  }

  return { forget, restore };
})();
