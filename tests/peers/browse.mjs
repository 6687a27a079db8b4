// Uses a card's page in headless Chromium, and prints what a reader sees after each step.
// browse.mjs CHROMIUM URL OPTIONS STEP...
// OPTIONS is a browser context's JSON. A STEP is look, back, print, type:TEXT, press:KEY or click:SELECTOR.
import { chromium } from "playwright-core";

const [executablePath, url, options, ...steps] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
const page = await (await browser.newContext({ viewport: { width: 1200, height: 800 }, ...JSON.parse(options) })).newPage();
const seen = { requests: [], complaints: [], steps: [] };
page.on("request", (request) => request.url() !== url && !request.isNavigationRequest() && seen.requests.push(request.url()));
page.on("console", (message) => seen.complaints.push(message.text()));
page.on("pageerror", (error) => seen.complaints.push(error.message));
page.on("dialog", (dialog) => seen.complaints.push(dialog.message()));
await page.goto(url);

const actions = {
  look: () => {},
  type: (text) => page.keyboard.type(text),
  press: (key) => page.keyboard.press(key),
  click: (selector) => page.click(selector),
  print: () => page.emulateMedia({ media: "print" }),
  back: async () => {
    await page.goto("about:blank");
    await page.goBack();
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  },
};

function state() {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const texts = (selector) => shown(selector).map((element) => element.textContent).join("|");
  return {
    text: document.body.innerText,
    names: texts("li h3"),
    headings: texts("h2, .count"),
    choices: texts(".choices b"),
    code: texts("code"),
    search: shown("#search")[0]?.value ?? null,
    controlsTop: shown("nav")[0]?.getBoundingClientRect().top ?? null,
    active: document.querySelectorAll("a, img, iframe, body script:not(:last-child)").length,
    overflow: document.documentElement.scrollWidth - innerWidth,
    height: document.documentElement.scrollHeight,
    background: getComputedStyle(document.body).backgroundColor,
  };
}

for (const step of steps) {
  const [action, argument] = step.split(/:(.*)/);
  await actions[action](argument);
  seen.steps.push(await page.evaluate(state));
}
await browser.close();
console.log(JSON.stringify(seen));
