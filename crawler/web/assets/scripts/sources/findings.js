"use strict";

/** The findings, from the report's files. A `page` keeps only those that name it as one to edit. */
const FindingsSource = (() => {
  const { rowOf, urlOf, titleOf, linksBetween } = DetailSource;
  const FIRST_OF_A_CHECK = 3;
  // As in `sitecomb export findings`.
  const COLUMNS = {
    Subject: ({ finding }) => urlOf(finding.subject),
    Severity: ({ check }) => check.severity,
    Check: ({ check }) => check.id,
    Issue: ({ check }) => check.title,
    Detail: ({ finding }) => finding.detail,
    Source: ({ source }) => urlOf(source),
    "Source Count": ({ finding }) => finding.count,
    "How To Fix": ({ check }) => check.fix,
    Anchor: ({ text }) => text,
    "Readable Subject": ({ finding }) => Format.address(urlOf(finding.subject)),
    "Readable Source": ({ source }) => Format.address(urlOf(source ?? "")),
    Clicks: ({ finding }) => finding.clicks,
  };

  async function allOf(check) {
    const file = Data.load(`findings-${Data.summary.checks.indexOf(check)}`);
    return (await Promise.all([file, Data.loadUrls()]))[0];
  }

  /** `marks` is in base64, where four characters hold 24 rows. */
  function names({ sources, marks }, row) {
    if (!marks) return sources.includes(row);
    const at = 4 * Math.floor(row / 24);
    return (atob(marks.slice(at, at + 4)).charCodeAt((row % 24) >> 3) >> (row & 7)) & 1;
  }

  /** The marks name all its pages, but not the texts of their links. */
  function pagesOf(finding) {
    if (!finding.marks || finding.texts) return finding.sources;
    const rows = () => Data.urls.path.map((_, row) => row).filter((row) => names(finding, row));
    return (finding.pages ??= [...new Set([...finding.sources, ...rows()])]);
  }

  /** If `isCut`, the report's limits may have hidden some. */
  async function chosen(check, row) {
    const all = await allOf(check);
    const isCut = all.length < check.findings;
    if (row === undefined) return { found: all, isCut };
    const mayName = (each) => each.count > each.sources.length && !each.marks && !names(each, row);
    const found = row < 0 ? [] : all.filter((finding) => names(finding, row));
    return { found, isCut: isCut || all.some(mayName) };
  }

  /** The texts of the links on `source` that it is about; null if it is about no link. */
  async function textOn({ subject, sources, texts }, source) {
    if (!texts) return null;
    if (Array.isArray(texts)) return texts[sources.indexOf(source)] ?? "";
    const links = typeof source === "number" ? await linksBetween(source, subject) : [];
    return [...new Set(links.map(({ text }) => text).filter(Boolean))].join(" | ");
  }

  const describe = async (finding, row) => ({
    stored: finding,
    subject: urlOf(finding.subject),
    is_crawled: typeof finding.subject === "number",
    detail: finding.detail,
    count: finding.count,
    clicks: finding.clicks,
    only: finding.count === 1 ? urlOf(finding.sources[0]) : null,
    text: row === undefined ? null : await textOn(finding, row),
  });

  async function screenOf(check, row, start, count) {
    const { found, isCut } = await chosen(check, row);
    const total = row === undefined ? check.findings : found.length;
    const screen = Parts.slice(found, start, count, total);
    const items = await Promise.all(screen.items.map((finding) => describe(finding, row)));
    return { ...screen, items, is_cut: isCut };
  }

  const ofCheck = async (check, page, start, count) =>
    screenOf(check, page ? await rowOf(page) : undefined, start, count);

  async function ofPage(url) {
    const row = await rowOf(url);
    const first = async (check) => ({
      check,
      ...(await screenOf(check, row, 0, FIRST_OF_A_CHECK)),
    });
    return Promise.all(Data.urls.checks[row].map((number) => first(Data.summary.checks[number])));
  }

  async function sources({ stored: finding }, start, count) {
    const screen = Parts.slice(pagesOf(finding), start, count, finding.count);
    const item = async (source) => ({
      url: urlOf(source),
      title: titleOf(source),
      text: await textOn(finding, source),
    });
    return { ...screen, items: await Promise.all(screen.items.map(item)) };
  }

  /** Resolves to whether the file has every row. */
  async function download(check, page) {
    const row = page ? await rowOf(page) : undefined;
    const { found, isCut } = await chosen(check, row);
    const readers = Object.values(COLUMNS);
    const rows = [];
    for (const finding of found) {
      for (const source of page ? [row] : finding.count ? pagesOf(finding) : [null]) {
        const edit = { check, finding, source, text: await textOn(finding, source) };
        rows.push(readers.map((read) => read(edit)));
      }
    }
    const lacksPages = !page && found.some((each) => each.count > pagesOf(each).length);
    const lacksTexts =
      Data.summary.pages_without_links > 0 && found.some(({ texts }) => texts === "outlinks");
    const isWhole = !(isCut || lacksPages || lacksTexts);
    Csv.download(isWhole ? check.id : `${check.id}-incomplete`, Object.keys(COLUMNS), rows);
    return isWhole;
  }

  return { formats: { csv: "CSV" }, ofCheck, ofPage, sources, download };
})();
