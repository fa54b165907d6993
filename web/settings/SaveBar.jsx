import { useEffect, useRef, useState } from 'react'
import { useTranslate } from '../services.js'
import { SETTINGS } from '../texts/settings.js'
import { labelOf } from './Field.jsx'
import { Remarks } from './Remarks.jsx'
import { useUncoveredFocus } from './useUncoveredFocus.js'
import { describe, isSame } from './values.js'

/** @import { Key, Values } from '../types.js' */
/** @import { Remark } from './types.js' */

/**
 * What the core says of the changes. They are saved only once it has no objection to them.
 * @typedef {object} Check
 * @property {Remark[]} remarks
 * @property {string[]} invalid The keys that cannot be saved.
 * @property {string} [error] Why the core could not be asked.
 * @property {boolean} isCurrent
 * @property {() => void} repeat
 */

/**
 * Each change, from the stored value to the new one, with the core's warnings.
 * @param {{ keys: Record<string, Key>, stored: Values, changes: Values, remarks: Remark[] }} props
 */
function ChangeList({ keys, stored, changes, remarks }) {
  const t = useTranslate()
  return (
    <ul className="osdd-changes">
      {Object.entries(changes).map(([name, value]) => (
        <li key={name}>
          {labelOf(t, name)}: <del>{describe(t, keys[name], stored[name])}</del> →{' '}
          <ins>{describe(t, keys[name], value)}</ins>
          <Remarks remarks={remarks.filter(({ key }) => key === name)} />
        </li>
      ))}
    </ul>
  )
}

/**
 * The line beside the buttons, which says how the save stands.
 * @param {object} props
 * @param {Values} props.changes
 * @param {Check} props.check
 * @param {string[] | undefined} props.refused The keys that the last save left out, after a save.
 * @param {'editing' | 'checking' | 'confirming' | 'saving'} props.step
 */
function Status({ changes, check, refused, step }) {
  const t = useTranslate()
  const count = Object.keys(changes).length

  /** @param {string[]} names */
  const labels = (names) => names.map((name) => labelOf(t, name)).join(', ')

  function problem() {
    if (step !== 'editing' || count === 0) return undefined
    if (check.error) return t(SETTINGS.unchecked, { error: check.error })
    if (check.invalid.length > 0) return t(SETTINGS.invalid, { keys: labels(check.invalid) })
    const stillRefused = refused?.filter((name) => name in changes) ?? []
    return stillRefused.length > 0 ? t(SETTINGS.refused, { keys: labels(stillRefused) }) : undefined
  }

  function progress() {
    if (step === 'saving') return t(SETTINGS.saving)
    if (step === 'checking') return t(SETTINGS.checking)
    if (step === 'confirming') return t(SETTINGS.confirmQuestion, { count })
    if (count > 0) return t(SETTINGS.changes, { count })
    return refused?.length === 0 ? t(SETTINGS.saved) : ''
  }

  return (
    <output className={problem() ? 'osdd-problem' : 'osdd-hint'}>{problem() ?? progress()}</output>
  )
}

/**
 * Saves in two presses: the first has the core check the changes and lists them, and the second
 * stores them. What is stored is always what was listed.
 * @param {object} props
 * @param {Record<string, Key>} props.keys
 * @param {Values} props.stored
 * @param {Values} props.changes
 * @param {Check} props.check
 * @param {() => Promise<string[]>} props.onSave Gives the keys that the host refused.
 * @param {() => void} props.onDiscard
 */
export function SaveBar({ keys, stored, changes, check, onSave, onDiscard }) {
  const t = useTranslate()
  const [listed, setListed] = useState(/** @type {Values[] | undefined} */ (undefined))
  const [refused, setRefused] = useState(/** @type {string[] | undefined} */ (undefined))
  const [isSaving, setSaving] = useState(false)
  const saveButton = useRef(/** @type {HTMLButtonElement | null} */ (null))
  const bar = useUncoveredFocus()
  const count = Object.keys(changes).length

  function currentStep() {
    if (isSaving) return 'saving'
    // After an edit, here or in another tab, the changes must be listed and confirmed again.
    if (!isSame(listed, [stored, changes])) return 'editing'
    if (!check.isCurrent) return 'checking'
    return check.error || check.invalid.length > 0 ? 'editing' : 'confirming'
  }
  const step = currentStep()
  const isConfirming = step === 'confirming'

  // The list may be taller than the window, so the bar then stands at the end of the page.
  useEffect(() => {
    if (isConfirming) bar.current?.scrollIntoView({ block: 'end' })
  }, [isConfirming, bar])

  /** @param {{ detail: number }} click */
  async function press({ detail: clicks }) {
    // The second half of a double click would land on Confirm.
    if (count === 0 || isSaving || clicks > 1) return
    setRefused(undefined)
    if (!isConfirming) {
      // A folder may have come or gone since the person typed its name.
      check.repeat()
      setListed([stored, changes])
      return
    }
    setSaving(true)
    const refusedKeys = await onSave()
    setRefused(refusedKeys)
    setSaving(false)
    setListed(undefined)
  }

  function goBack() {
    if (!isConfirming) onDiscard()
    setListed(undefined)
    setRefused(undefined)
    saveButton.current?.focus()
  }

  return (
    <div className="osdd-save-bar" data-step={step} ref={bar}>
      {isConfirming && (
        <ChangeList keys={keys} stored={stored} changes={changes} remarks={check.remarks} />
      )}
      <div className="osdd-row">
        <Status changes={changes} check={check} refused={refused} step={step} />
        <button
          type="button"
          className="osdd-button"
          disabled={count === 0 || isSaving}
          onClick={goBack}
        >
          {t(isConfirming ? SETTINGS.back : SETTINGS.discard)}
        </button>
        {/* With `disabled`, this button would drop the keyboard's focus after a save. */}
        <button
          type="button"
          className="osdd-button"
          ref={saveButton}
          data-primary
          aria-disabled={count === 0 || isSaving || check.invalid.length > 0}
          onClick={press}
        >
          {t(isConfirming ? SETTINGS.confirm : SETTINGS.save)}
        </button>
      </div>
    </div>
  )
}
