// Chooses among English, Chinese and Spanish, and fills a text in.

/** @import { Context, Language, Locale, Services, Store, Text, Translate } from './types.js' */

/**
 * In the order of a text's parts.
 * @type {Language[]}
 */
const LANGUAGES = ['en', 'zh', 'es']

/**
 * The language of a tag such as `zh-CN`, if the plugin has it.
 * @param {string} tag
 */
function languageOf(tag) {
  const [primary] = tag.toLowerCase().split('-')
  return LANGUAGES.find((language) => language === primary)
}

/**
 * The language to show, which is the host's. A host without Spanish shows English to a Spanish
 * browser, so there the browser decides.
 * @param {Locale} locale
 * @returns {Store<Language>}
 */
export function languageStore(locale) {
  return {
    subscribe: (listener) => locale.subscribe(listener),
    getSnapshot() {
      const { active, locales = [] } = locale.getSnapshot()
      const hostLanguage = languageOf(active) ?? 'en'
      if (hostLanguage !== 'en') return hostLanguage

      const hostHasSpanish = locales.some(({ id }) => languageOf(id) === 'es')
      if (hostHasSpanish) return 'en'

      const browserLanguage = navigator.languages.map(languageOf).find(Boolean)
      return browserLanguage === 'es' ? 'es' : 'en'
    },
  }
}

/**
 * Tells the plugin's host half which language this window shows, so that its questions are in the
 * same. Of several windows, the one that the person turned to last decides. Gives a function that
 * stops it.
 * @param {Context} ctx
 * @param {Services} services
 */
export function reportLanguage(ctx, { language, request }) {
  function report() {
    // A host that is away is told when the connection is back.
    request('language', { language: language.getSnapshot() }).catch(() => {})
  }
  report()
  const stopWatching = language.subscribe(report)
  const stopReconnecting = ctx.on('connection/reset', report)
  window.addEventListener('focus', report)
  return () => {
    stopWatching()
    stopReconnecting()
    window.removeEventListener('focus', report)
  }
}

/**
 * Gives a function that picks a text's part in this language, and fills in each `{name}`.
 * @param {Language} language
 * @returns {Translate}
 */
export function translator(language) {
  return (text, values = {}) => {
    const template = text[LANGUAGES.indexOf(language)]
    return template.replace(/\{(\w+)\}/g, (_placeholder, name) => String(values[name]))
  }
}

/**
 * Translates one of the core's words, such as a phase. A word that the table lacks shows as it is.
 * @param {Translate} t
 * @param {Record<string, Text>} table
 * @param {string} word
 */
export function translateWord(t, table, word) {
  return Object.hasOwn(table, word) ? t(table[word]) : word
}
