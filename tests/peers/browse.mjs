// Uses a card's page in headless Chromium, and prints what a reader would have seen.
// browse.mjs CHROMIUM URL SEARCH [SCREENSHOT_FOLDER]
import { chromium } from "playwright-core";

const [executablePath, url, search, screenshots] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
const seen = { requests: [], complaints: [] };

async function open(name, options) {
  const page = await (await browser.newContext({ viewport: { width: 1100, height: 720 }, ...options })).newPage();
  page.on("request", (request) => request.url() !== url && seen.requests.push(request.url()));
  page.on("console", (message) => seen.complaints.push(message.text()));
  page.on("pageerror", (error) => seen.complaints.push(error.message));
  page.on("dialog", (dialog) => seen.complaints.push(dialog.message()));
  await page.goto(url);
  if (screenshots) await page.screenshot({ path: `${screenshots}/${name}.png` });
  return page;
}
const names = (page) => page.locator("section li:visible > :first-child").allTextContents();
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

const light = await open("light", {});
seen.text = await light.locator("body").innerText();
seen.active = await light.locator("a, img, iframe, body script:not(:last-child)").count();
await light.fill("#search", search);
seen.found = await names(light);

const phone = await open("phone", { viewport: { width: 360, height: 900 }, colorScheme: "dark" });
seen.overflow = await phone.evaluate(() => document.documentElement.scrollWidth - innerWidth);
seen.darkDiffers = (await background(phone)) !== (await background(light));

const plain = await open("no-script", { javaScriptEnabled: false });
await plain.check("#only-destructive");
seen.destructive = await names(plain);

await browser.close();
console.log(JSON.stringify(seen));
