"use strict";

/** What a folder holds, from the report's rows. web/structure.py does the same for the app. */
const StructureSource = (() => {
  const newEntry = (name) => ({
    name,
    count: 0,
    ...Object.fromEntries(Object.keys(Parts.HEALTH).map((kind) => [kind, 0])),
  });

  /** An entry is a subfolder or a URL. A subfolder of one URL has that URL's name. */
  async function load(folder) {
    await Data.loadUrls();
    const whole = newEntry(folder);
    const entries = new Map();
    let subfolders = 0;
    for (const row of Query.rows({ folder })) {
      const rest = Data.urls.path[row].slice(folder.length);
      const subfolder = /^[^/?]*\//.exec(rest)?.[0];
      const key = subfolder ?? rest;
      if (entries.has(key)) entries.get(key).name = key;
      else {
        entries.set(key, newEntry(rest));
        if (subfolder) subfolders++;
      }
      for (const entry of [whole, entries.get(key)]) {
        entry.count++;
        entry[Data.urls.health[row]]++;
      }
    }
    return { whole, entries: [...entries.values()], size: entries.size, subfolders };
  }

  return { load };
})();
