"use strict";

/** Builds elements. Strings only ever become text nodes, so crawled text cannot become markup. */
const Dom = (() => {
  const SVG = "http://www.w3.org/2000/svg";

  const isShown = (value) => value !== null && value !== undefined && value !== false;
  const flat = (children) => children.flat(Infinity).filter(isShown);

  function build(element, classes, attributes, children) {
    element.classList.add(...classes);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (name === "style") Object.assign(element.style, value);
      else if (isShown(value)) element.setAttribute(name, value);
    }
    element.append(...flat(children));
    return element;
  }

  /** `selector` is a tag with its classes, as in "p.note". */
  function h(selector, attributes = {}, ...children) {
    const [tag, ...classes] = selector.split(".");
    return build(document.createElement(tag), classes, attributes, children);
  }

  function svg(selector, attributes = {}, ...children) {
    const [tag, ...classes] = selector.split(".");
    return build(document.createElementNS(SVG, tag), classes, attributes, children);
  }

  const fill = (element, ...children) => element.replaceChildren(...flat(children));

  /** The only way to link to a crawled address. Anything but http and https stays text. */
  function outward(url, label = url) {
    if (!/^https?:\/\//i.test(url)) return h("span", {}, label);
    return h("a.outward", { href: url, target: "_blank", rel: "noopener noreferrer" }, label);
  }

  /** An element that gets its children when `promise` has them, or says why it did not. */
  function later(selector, promise) {
    const element = h(selector, { "aria-busy": "true" });
    promise
      .catch((error) => h("p.notice", { role: "alert" }, error.message))
      .then((children) => {
        fill(element, children);
        element.removeAttribute("aria-busy");
      });
    return element;
  }

  return { h, svg, fill, outward, later };
})();
