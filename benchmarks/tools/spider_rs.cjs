// node spider_rs.cjs PACKAGE URL [LIST]: crawl URL, and write the URLs that answered 200 to LIST.
const { writeFileSync } = require("node:fs");

const [packageFolder, url, list] = process.argv.slice(2);
const { Website } = require(packageFolder);

async function main() {
  const website = new Website(url).withRespectRobotsTxt(true).build();
  if (!list) return website.crawl();
  await website.scrape();
  const pages = website.getPages().filter((page) => page.statusCode === 200);
  writeFileSync(list, pages.map((page) => `${page.url}\n`).join(""));
}

main();
