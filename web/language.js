// Chooses among English, Chinese and Spanish, and fills a text in.

/** @import { Language, Locale, Store, Text, Translate } from './types.js' */

/** In the order of a text's parts. @type {Language[]} */
const LANGUAGES = ['en', 'zh', 'es']

/** @param {string} tag */
const languageOf = (tag) =>
  LANGUAGES.find((language) => language === tag.toLowerCase().split('-')[0])

/**
 * The host's language. A host without Spanish shows English to a Spanish browser, so there the browser decides.
 * @param {Locale} locale
 * @returns {Store<Language>}
 */
export function languageStore(locale) {
  return {
    subscribe: (listener) => locale.subscribe(listener),
    getSnapshot() {
      const { active, locales = [] } = locale.getSnapshot()
      const own = languageOf(active) ?? 'en'
      if (own !== 'en' || locales.some(({ id }) => languageOf(id) === 'es')) return own
      return navigator.languages.map(languageOf).find(Boolean) === 'es' ? 'es' : 'en'
    },
  }
}

/**
 * @param {Language} language
 * @returns {Translate}
 */
export function translator(language) {
  return (text, values = {}) =>
    text[LANGUAGES.indexOf(language)].replace(/\{(\w+)\}/g, (_, name) => String(values[name]))
}

/**
 * The name of one of the core's words. A word that the table lacks shows as it is.
 * @param {Translate} t
 * @param {Record<string, Text>} table
 * @param {string} word
 */
export const named = (t, table, word) => (Object.hasOwn(table, word) ? t(table[word]) : word)
