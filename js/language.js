// The language in which the host speaks to the person. DSH stores a language only once someone has
// chosen one. Until then each browser decides, so the browser half reports what it shows.
import { attempt } from './failures.js'

/** @import { Context } from './types.js' */

/** @type {string | undefined} */
let reported

/** @param {unknown} language A tag such as `es`. */
export function noteLanguage(language) {
  if (typeof language === 'string') reported = language
}

/**
 * What a browser reported last, or else the choice in the host's settings, or else English.
 * @param {Context} ctx
 * @returns {string}
 */
export function hostLanguage(ctx) {
  if (reported) return reported
  let language = 'en'
  attempt(ctx, 'locale', () => {
    const forms = ctx.get('settings')?.describe() ?? []
    const { preference } = Object(forms.find(({ ns }) => ns === 'locale')?.value)
    if (typeof preference === 'string') language = preference
  })
  return language
}
