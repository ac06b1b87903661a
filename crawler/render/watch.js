// Runs before a page's own scripts, to tell when they have finished and what they have made.
(() => {
  // Quiet is counted in turns of the page's event loop: on a busy machine, time passes without any.
  const QUIET_TURNS = 4;
  const TURN_MS = 20;
  const LONGEST_TIMER_MS = 2000;
  const PATIENCE_MS = 3000; // clocks and carousels never come to rest
  const MAX_STOPS = 20; // on one way down the page
  const LONGEST_FRAME_MS = 500;

  const later = setTimeout.bind(window);
  const now = performance.now.bind(performance);
  const timers = new Set();
  let loading = 0;
  let quietTurns = 0;
  const stir = () => { quietTurns = 0; };

  // These would reach the network by a way of their own.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) {
    delete window[name];
  }
  window.open = () => null;
  window.print = () => {};
  // A download would look like a redirect.
  window.navigation?.addEventListener("navigate", (event) => {
    if (event.downloadRequest !== null) event.preventDefault();
  });

  window.setTimeout = (action, delay, ...rest) => {
    if (typeof action !== "function" || delay > LONGEST_TIMER_MS) {
      return later(action, delay, ...rest);
    }
    const id = later(() => { timers.delete(id); stir(); action.apply(window, rest); }, delay);
    timers.add(id);
    return id;
  };
  for (const name of ["clearTimeout", "clearInterval"]) {
    const clear = window[name].bind(window);
    window[name] = (id) => { timers.delete(id); clear(id); };
  }

  // React works in slices, each asked for by a message, and shows nothing until the last.
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (...rest) {
    stir();
    post.apply(this, rest);
  };

  const loaded = () => { loading--; stir(); };
  for (const [owner, name] of [
    [window, "fetch"], [Response.prototype, "json"], [Response.prototype, "text"],
  ]) {
    const original = owner[name];
    owner[name] = function (...rest) {
      loading++;
      return original.apply(owner === window ? window : this, rest).finally(loaded);
    };
  }
  const send = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (...rest) {
    this.addEventListener("loadend", loaded, { once: true });
    loading++;
    send.apply(this, rest);
  };

  const changes = new MutationObserver(stir);
  const watched = {
    subtree: true, childList: true, characterData: true, attributeFilter: ["href", "content"],
  };
  changes.observe(document, watched);
  const shadows = new Map();
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    shadows.set(this, root);
    changes.observe(root, watched);
    return root;
  };

  // The page as it is shown: shadow trees in place of their hosts' children, slots filled.
  function flatten(node, inert) {
    const copy = inert.importNode(node, false);
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const shown = shadows.get(node) ?? node.shadowRoot ?? node;
    for (const child of slotted.length ? slotted : shown.childNodes) {
      copy.appendChild(flatten(child, inert));
    }
    return copy;
  }

  // Docsify spells a link to a heading ?id=name. Taken at its word, each heading would be a page.
  function restoreFragments() {
    if (!window.$docsify) return;
    for (const link of document.querySelectorAll("a[href*='?id=']")) {
      const place = /^\?id=([^&]*)$/.exec(link.search)?.[1];
      if (place && link.origin === location.origin) link.href = `${link.pathname}#${place}`;
    }
  }

  // Only a page that watches elements or listens for scrolling can load more further down.
  const unseen = new Set();
  const reached = new Set();
  const scrollers = new Set();
  const { observe, unobserve } = IntersectionObserver.prototype;
  const view = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      unseen[isIntersecting ? "delete" : "add"](target);
      if (isIntersecting) reached.add(target);
    }
  });
  IntersectionObserver.prototype.observe = function (target) {
    observe.call(this, target);
    if (!(target instanceof HTMLImageElement)) observe.call(view, target);
  };
  IntersectionObserver.prototype.unobserve = function (target) {
    unobserve.call(this, target);
    if (reached.has(target)) {
      unobserve.call(view, target);
      unseen.delete(target);
    }
  };
  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (type === "scroll" || type === "scrollend") scrollers.add(this ?? window);
    return listen.call(this, type, ...rest);
  };

  const frame = requestAnimationFrame.bind(window);
  const painted = () => new Promise((resume) => {
    frame(() => frame(resume));
    later(resume, LONGEST_FRAME_MS);
  });
  const hasRoom = (box) => box && box.scrollTop + box.clientHeight < box.scrollHeight - 1;
  const shownLinks = () => [document, ...shadows.values()]
    .flatMap((root) => [...root.querySelectorAll("a[href]:not([rel~=nofollow i])")])
    .map((link) => link.href)
    .filter((href) => typeof href === "string");

  // Goes to the next place where more may load. False if there is none.
  function scrollOn(stopsLeft) {
    if (window.onscroll || document.onscroll) scrollers.add(window);
    for (const scroller of scrollers) {
      const isPage = scroller === window || scroller === document;
      const box = isPage ? document.scrollingElement : scroller;
      const before = box?.scrollTop;
      if (hasRoom(box)) {
        const top = Math.max(box.clientHeight, (box.scrollHeight - before) / (stopsLeft / 2));
        box.scrollBy({ top, behavior: "instant" });
        if (box.scrollTop > before) return true;
      }
    }
    const waiting = [...unseen].filter((each) => !reached.has(each) && each.checkVisibility());
    // With more of them than stops, the last matter most: that is where a feed goes on.
    const target = waiting.at(stopsLeft > 2 ? 0 : -1);
    reached.add(target);
    target?.scrollIntoView({ block: "start", behavior: "instant" });
    return target !== undefined;
  }

  const mayLoadMore = () =>
    Boolean(unseen.size || scrollers.size || window.onscroll || document.onscroll);

  const isBlank = () => !shadows.size && !document.links.length && !document.body?.innerText.trim();
  const isBusy = () => loading > 0 || timers.size > 0 || quietTurns < QUIET_TURNS || isBlank();
  const has = (selector) =>
    !selector || [document, ...shadows.values()].some((root) => root.querySelector(selector));

  window[Symbol.for("sitecomb")] = {
    async settle(selector, patience = PATIENCE_MS) {
      const pause = () => new Promise((resume) => later(resume, TURN_MS));
      while (document.readyState !== "complete" || !has(selector)) await pause();
      const began = now();
      stir();
      while (isBusy() && now() - began < patience) {
        quietTurns++; // unless the page stirs meanwhile
        await pause();
      }
    },
    // Scrolls to the end of the page as it now is. Returns the links on the way, or null if there
    // was nowhere to go. Long lists drop the rows that are out of view.
    async scroll() {
      const links = new Set();
      let stopsLeft = MAX_STOPS;
      for (const target of unseen) {
        // What has loaded may have pushed it out of view again.
        if (target.getBoundingClientRect().top >= 0) reached.delete(target);
      }
      while (stopsLeft > 0 && scrollOn(stopsLeft)) {
        stopsLeft--;
        await painted();
        restoreFragments();
        for (const link of shownLinks()) links.add(link);
      }
      return stopsLeft < MAX_STOPS ? [...links] : null;
    },
    survey() {
      restoreFragments();
      return [shownLinks(), document.documentElement?.scrollHeight ?? 0];
    },
    read(selector, limit) {
      restoreFragments();
      let root = document.documentElement;
      if (shadows.size) root = flatten(root, document.implementation.createHTMLDocument());
      const html = `<!DOCTYPE html>${root?.outerHTML ?? ""}`.slice(0, limit + 1);
      return [location.href, html, has(selector), mayLoadMore()];
    },
  };
})();
