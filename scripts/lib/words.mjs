// Gathers each language's phrases, and refuses any that the languages do not share.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.mjs";

export const LANGUAGES = ["en", "zh"];
export const CONTENT = join(ROOT, "www", "content");

/** @typedef {Record<string, string>} Phrases */

/** @type {(language: string) => Phrases} */
function readLanguage(language) {
  /** @type {Phrases} */
  const phrases = {};
  const folder = join(CONTENT, language, "words");
  for (const file of readdirSync(folder).sort()) {
    for (const [key, phrase] of Object.entries(JSON.parse(readFileSync(join(folder, file), "utf8")))) {
      if (key in phrases) throw new Error(`The phrase "${key}" stands twice in ${language}.`);
      phrases[key] = phrase;
    }
  }
  return phrases;
}

/** @type {(phrase: string) => string} */
const placeholders = (phrase) => [...new Set(phrase.match(/\{\w+\}/g))].sort().join(" ");

/** @type {(words: Record<string, Phrases>) => void} */
export function checkWords(words) {
  const keys = new Set(Object.values(words).flatMap(Object.keys));
  const faults = [...keys].flatMap((key) => {
    const lacking = Object.keys(words).filter((language) => !words[language]?.[key]);
    if (lacking.length > 0) return [`"${key}" is missing in ${lacking.join(", ")}`];
    const kinds = new Set(Object.values(words).map((phrases) => placeholders(phrases[key] ?? "")));
    return kinds.size > 1 ? [`"${key}" has different placeholders: ${[...kinds].join(" against ")}`] : [];
  });
  if (faults.length > 0) throw new Error(`The languages disagree:\n${faults.join("\n")}`);
}

/** @type {() => Record<string, Phrases>} */
export function readWords() {
  const words = Object.fromEntries(LANGUAGES.map((language) => [language, readLanguage(language)]));
  checkWords(words);
  return words;
}
