// The book: follows links, and keeps the address bar in step with the figure last touched.

import "../embed";
import type { DemoElement } from "../element/element";
import { type Language, languageOf, word } from "../engine";
import { drawPage, figureOf } from "./page";
import { FRONT, hashOf, parseRoute, type Route } from "./route";
import type { Match } from "./search";
import { drawSidebar, titleOf } from "./sidebar";

/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_INTERVAL_MS = 320;

const main = document.querySelector("main") as HTMLElement;
const shell = document.querySelector("#shell") as HTMLElement;
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

let route: Route = { query: "" };
let language: Language = languageOf(navigator.language) ?? "en";
let isDark = darkSystem.matches;
let addressTimer: number | undefined;

function draw(): void {
  const page = route.page ?? FRONT;
  document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  document.title = page === FRONT ? "Alphaglass" : `${titleOf(page, language)} · Alphaglass`;
  drawSidebar(shell, { page, language, isDark, switchLanguage, switchTheme: () => setTheme(!isDark), goTo });
  drawPage(main, page, { language, isDark });
}

/** Redraws the same page, and keeps the reader's place in it. */
function redraw(): void {
  const blocks = (): Element[] => [...main.querySelectorAll(".figure, h2")];
  const nearest = blocks().findIndex((block) => block.getBoundingClientRect().bottom > 0);
  const top = blocks()[nearest]?.getBoundingClientRect().top;
  const wasScrolled = scrollY > 0;
  draw();
  if (wasScrolled && top !== undefined) scrollBy(0, (blocks()[nearest]?.getBoundingClientRect().top ?? top) - top);
}

function setTheme(dark: boolean): void {
  isDark = dark;
  redraw();
}

function switchLanguage(): void {
  language = language === "en" ? "zh" : "en";
  redraw();
  writeAddress();
}

function writeAddress(): void {
  if (addressTimer !== undefined) return;
  const written = hashOf({ ...route, language });
  history.replaceState(null, "", written);
  addressTimer = window.setTimeout(() => {
    addressTimer = undefined;
    if (location.hash === written && hashOf({ ...route, language }) !== written) writeAddress();
  }, ADDRESS_INTERVAL_MS);
}

function follow(hash: string): void {
  const next = parseRoute(hash);
  const page = next.page ?? route.page ?? FRONT;
  const isNewPage = page !== route.page;
  const isNewLanguage = (next.language ?? language) !== language;
  [route, language] = [next.page ? next : { ...route, page }, next.language ?? language];
  window.clearTimeout(addressTimer);
  addressTimer = undefined;
  const figure = next.demo ? figureOf(page, next.demo) : undefined;
  if (next.query) figure?.setAttribute("settings", next.query);
  if (isNewPage || isNewLanguage) draw();
  main.querySelector(".lost")?.remove();
  if (!next.page)
    main.prepend(
      Object.assign(document.createElement("p"), {
        className: "lost",
        role: "alert",
        textContent: `${word("book.lost", language)} ${hash}`,
      }),
    );
  if (figure) reveal(figure, isNewPage);
  else scrollTo(0, 0);
}

/** Figures above it change height as they wake, so a new page scrolls again once they have. */
async function reveal(figure: DemoElement, isNewPage: boolean): Promise<void> {
  figure.scrollIntoView({ block: isNewPage ? "start" : "nearest", behavior: isNewPage ? "instant" : "auto" });
  if (!isNewPage) return;
  let hasMoved = false;
  for (const name of ["wheel", "pointerdown", "keydown"])
    addEventListener(
      name,
      () => {
        hasMoved = true;
      },
      { once: true, passive: true },
    );
  const all = [...main.querySelectorAll("alphaglass-demo")];
  await Promise.all(all.slice(0, all.indexOf(figure) + 1).map((earlier) => earlier.settled));
  if (!hasMoved) figure.scrollIntoView({ block: "start", behavior: "instant" });
}

function goTo({ chapter, block }: Match): void {
  history.pushState(null, "", hashOf({ page: chapter, query: "", language }));
  follow(location.hash);
  const passage = main.querySelector(".prose")?.children[block];
  if (passage instanceof HTMLDetailsElement) passage.open = true;
  passage?.scrollIntoView({ block: "center", behavior: "instant" });
  passage?.classList.add("found");
}

main.addEventListener("change", ({ target }) => {
  const figure = target as DemoElement;
  if (route.page === FRONT || figure.localName !== "alphaglass-demo") return;
  route = { ...route, demo: figure.getAttribute("demo") ?? undefined, query: figure.link };
  writeAddress();
});
// A link to the current address fires no hashchange, yet it should still set its figure.
document.addEventListener("click", ({ target }) => {
  if ((target as Element).closest("a")?.hash === location.hash) follow(location.hash);
});
addEventListener("hashchange", () => follow(location.hash));
// A file dropped beside a figure must not replace the book.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
darkSystem.addEventListener("change", () => setTheme(darkSystem.matches));
follow(location.hash);
