import { useRef, useState } from 'react'
import { useTranslate } from '../services.js'
import { SETTINGS } from '../texts/settings.js'
import { labelOf } from './Field.jsx'
import { describe, isSame } from './values.js'

/** @import { Key, Values } from '../types.js' */

/**
 * Each change, from the stored value to the new one.
 * @param {{ keys: Record<string, Key>, stored: Values, changes: Values }} props
 */
function ChangeList({ keys, stored, changes }) {
  const t = useTranslate()
  return (
    <ul className="osdd-changes">
      {Object.entries(changes).map(([name, value]) => (
        <li key={name}>
          {labelOf(t, name)}: <del>{describe(t, keys[name], stored[name])}</del> →{' '}
          <ins>{describe(t, keys[name], value)}</ins>
        </li>
      ))}
    </ul>
  )
}

/**
 * The line beside the buttons, which says how the save stands.
 * @param {object} props
 * @param {Values} props.changes
 * @param {string[]} props.invalid
 * @param {string[] | undefined} props.refused The keys that the last save left out, after a save.
 * @param {boolean} props.isSaving
 * @param {boolean} props.isConfirming
 */
function Status({ changes, invalid, refused, isSaving, isConfirming }) {
  const t = useTranslate()
  const count = Object.keys(changes).length
  const stillRefused = refused?.filter((name) => name in changes) ?? []
  const hasProblem = invalid.length > 0 || stillRefused.length > 0

  /** @param {string[]} names */
  const labels = (names) => names.map((name) => labelOf(t, name)).join(', ')

  function text() {
    if (isSaving) return t(SETTINGS.saving)
    if (invalid.length > 0) return t(SETTINGS.invalid, { keys: labels(invalid) })
    if (stillRefused.length > 0) return t(SETTINGS.refused, { keys: labels(stillRefused) })
    if (count > 0) return t(isConfirming ? SETTINGS.confirmQuestion : SETTINGS.changes, { count })
    return refused?.length === 0 ? t(SETTINGS.saved) : ''
  }

  return <output className={hasProblem ? 'osdd-problem' : 'osdd-hint'}>{text()}</output>
}

/**
 * Saves in two presses: the first lists the changes, and the second stores them. What is stored is
 * always what was listed.
 * @param {object} props
 * @param {Record<string, Key>} props.keys
 * @param {Values} props.stored
 * @param {Values} props.changes
 * @param {string[]} props.invalid
 * @param {() => Promise<string[]>} props.onSave Gives the keys that the host refused.
 * @param {() => void} props.onDiscard
 */
export function SaveBar({ keys, stored, changes, invalid, onSave, onDiscard }) {
  const t = useTranslate()
  const [listed, setListed] = useState(/** @type {Values | undefined} */ (undefined))
  const [refused, setRefused] = useState(/** @type {string[] | undefined} */ (undefined))
  const [isSaving, setSaving] = useState(false)
  const saveButton = useRef(/** @type {HTMLButtonElement | null} */ (null))
  const count = Object.keys(changes).length
  // An edit after the list was shown must be listed and confirmed again.
  const isConfirming = isSame(listed, changes)
  const canSave = count > 0 && invalid.length === 0 && !isSaving

  /** @param {{ detail: number }} click */
  async function press({ detail: clicks }) {
    // The second half of a double click would land on Confirm.
    if (!canSave || clicks > 1) return
    setRefused(undefined)
    if (!isConfirming) {
      setListed(changes)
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
    <div className="osdd-save-bar">
      {isConfirming && <ChangeList keys={keys} stored={stored} changes={changes} />}
      <div className="osdd-row">
        <Status
          changes={changes}
          invalid={invalid}
          refused={refused}
          isSaving={isSaving}
          isConfirming={isConfirming}
        />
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
          aria-disabled={!canSave}
          onClick={press}
        >
          {t(isConfirming ? SETTINGS.confirm : SETTINGS.save)}
        </button>
      </div>
    </div>
  )
}
