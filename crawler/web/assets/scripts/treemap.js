"use strict";

/** Divides a rectangle into nearly square tiles (the squarified layout of Bruls et al.). */
const Treemap = (() => {
  const sum = (areas) => areas.reduce((total, area) => total + area, 0);

  function worstRatio(areas, side) {
    const square = (sum(areas) / side) ** 2;
    return Math.max(areas[0] / square, square / areas.at(-1));
  }

  /** `sizes` are positive, the largest first. Each gets an { x, y, width, height }. */
  function layout(sizes, width, height) {
    const scale = (width * height) / sum(sizes);
    const areas = sizes.map((size) => size * scale);
    const tiles = [];
    let [x, y] = [0, 0];
    while (areas.length) {
      const isUpright = width - x >= height - y;
      const side = isUpright ? height - y : width - x;
      const strip = [areas.shift()];
      while (areas.length && worstRatio([...strip, areas[0]], side) <= worstRatio(strip, side)) {
        strip.push(areas.shift());
      }
      const thickness = sum(strip) / side;
      let along = 0;
      for (const length of strip.map((area) => area / thickness)) {
        tiles.push(
          isUpright
            ? { x, y: y + along, width: thickness, height: length }
            : { x: x + along, y, width: length, height: thickness },
        );
        along += length;
      }
      if (isUpright) x += thickness;
      else y += thickness;
    }
    return tiles;
  }

  return { layout };
})();
