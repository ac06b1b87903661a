// Runs before a page's own scripts, to tell when they have finished and what they have made.
(() => {
  // Quiet is counted in turns of the page's event loop: on a busy machine, time passes without any.
  const QUIET_TURNS = 4;
  const TURN_MS = 20;
  const LONGEST_TIMER_MS = 2000;
  const PATIENCE_MS = 3000; // clocks and carousels never come to rest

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

  const isBlank = () => !shadows.size && !document.links.length && !document.body?.innerText.trim();
  const isBusy = () => loading > 0 || timers.size > 0 || quietTurns < QUIET_TURNS || isBlank();
  const has = (selector) =>
    !selector || [document, ...shadows.values()].some((root) => root.querySelector(selector));

  window[Symbol.for("sitecomb")] = {
    async settle(selector) {
      const pause = () => new Promise((resume) => later(resume, TURN_MS));
      while (document.readyState !== "complete" || !has(selector)) await pause();
      const began = now();
      stir();
      while (isBusy() && now() - began < PATIENCE_MS) {
        quietTurns++; // unless the page stirs meanwhile
        await pause();
      }
    },
    read(selector, limit) {
      restoreFragments();
      let root = document.documentElement;
      if (shadows.size) root = flatten(root, document.implementation.createHTMLDocument());
      const html = `<!DOCTYPE html>${root?.outerHTML ?? ""}`.slice(0, limit + 1);
      return [location.href, html, has(selector)];
    },
  };
})();
