// Usage: node with_npm.mjs FOLDER COUNT. The package's own way to write many files and an index.
import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { SitemapAndIndexStream, SitemapStream } from "sitemap";

const [folder, count] = [process.argv[2], Number(process.argv[3])];
const sitemaps = new SitemapAndIndexStream({
  limit: 50_000,
  getSitemapStream(index) {
    const name = `sitemap-${index + 1}.xml`;
    const stream = new SitemapStream();
    const file = stream.pipe(createWriteStream(join(folder, name)));
    return [`https://example.com/${name}`, stream, file];
  },
});
sitemaps.pipe(createWriteStream(join(folder, "sitemap.xml")));

const start = Date.UTC(2024, 0, 1);
for (let n = 0; n < count; n++) {
  const url = `https://example.com/products/item-${1_000_000_000 + n}?colour=red&size=m`;
  if (!sitemaps.write({ url, lastmod: new Date(start + n * 1000) })) {
    await once(sitemaps, "drain");
  }
}
sitemaps.end();
