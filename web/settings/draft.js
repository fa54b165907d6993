// What the person has typed and not yet saved.
import { useEffect, useState } from 'react'
import { changesIn, isSame, valueOf } from './values.js'

/** @import { Key, Values } from '../types.js' */
/** @import { Draft } from './types.js' */

/**
 * It outlives the dialog, which Escape closes without asking.
 * @type {Draft}
 */
let unsaved = { base: {}, edits: {} }

/** @param {Event} event */
const askBeforeLeaving = (event) => event.preventDefault()

/**
 * The person's additions to a list and their removals from it, made in the list as it is now.
 * @param {{ base: string[], typed: string[], now: string[] }} lists
 */
function mergeLists({ base, typed, now }) {
  const kept = typed.filter((entry) => !base.includes(entry) || now.includes(entry))
  const addedElsewhere = now.filter((entry) => !base.includes(entry) && !typed.includes(entry))
  return [...addedElsewhere, ...kept]
}

/**
 * The draft over the values that are stored now. Another tab may have saved since the person typed,
 * and the draft must not take that back.
 * @param {Record<string, Key>} keys
 * @param {Draft} draft
 * @param {Values} stored
 * @returns {Draft}
 */
function rebase(keys, { base, edits }, stored) {
  /** @type {Values} */
  const kept = {}
  for (const [name, typed] of Object.entries(edits)) {
    const before = base[name]
    const now = stored[name]
    const value = valueOf(keys[name], typed)
    if (isSame(before, now)) {
      kept[name] = typed
    } else if (isSame(value, before) || isSame(value, now)) {
      continue
    } else if (Array.isArray(before) && Array.isArray(typed) && Array.isArray(now)) {
      kept[name] = mergeLists({ base: before, typed, now })
    } else {
      kept[name] = typed
    }
  }
  return { base: stored, edits: kept }
}

/**
 * @param {Record<string, Key>} keys
 * @param {Values} stored
 */
export function useDraft(keys, stored) {
  const [draft, setDraft] = useState(unsaved)
  const { base, edits } = isSame(draft.base, stored) ? draft : rebase(keys, draft, stored)
  if (base !== draft.base) setDraft({ base, edits })
  const changes = changesIn(keys, stored, edits)
  const hasChanges = Object.keys(changes).length > 0

  // Both last beyond the dialog, so neither effect is undone when it closes.
  useEffect(() => {
    unsaved = draft
  }, [draft])
  useEffect(() => {
    if (hasChanges) addEventListener('beforeunload', askBeforeLeaving)
    else removeEventListener('beforeunload', askBeforeLeaving)
  }, [hasChanges])

  return {
    typed: { ...stored, ...edits },
    changes,
    /** @param {Values} values */
    edit: (values) => setDraft((now) => ({ ...now, edits: { ...now.edits, ...values } })),
    discard: () => setDraft((now) => ({ ...now, edits: {} })),
  }
}
