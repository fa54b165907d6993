import { useEffect, useRef } from 'react'
import { useTranslate } from '../services.js'
import { SETTINGS } from '../texts/settings.js'

/** @import { KeyboardEvent } from 'react' */

/**
 * Edits a list with an input for each entry, so that nothing typed can be left out of a save.
 * @param {object} props
 * @param {string} props.id
 * @param {string} props.label
 * @param {string[]} props.entries
 * @param {string} props.describedBy
 * @param {(entries: string[]) => void} props.onChange
 */
export function ListEditor({ id, label, entries, describedBy, onChange }) {
  const t = useTranslate()
  const root = useRef(/** @type {HTMLDivElement | null} */ (null))
  const addButton = useRef(/** @type {HTMLButtonElement | null} */ (null))
  const wasAdded = useRef(false)

  // A new entry's input can take the focus only after it is rendered.
  useEffect(() => {
    if (!wasAdded.current) return
    const inputs = root.current?.querySelectorAll('input')
    inputs?.[entries.length - 1]?.focus()
    wasAdded.current = false
  }, [entries.length])

  function add() {
    wasAdded.current = true
    onChange([...entries, ''])
  }

  /** @param {KeyboardEvent} event */
  function addOnEnter(event) {
    // With an input method, as for Chinese, Enter also confirms a word.
    if (event.key === 'Enter' && !event.nativeEvent.isComposing) add()
  }

  /** @param {number} index */
  function remove(index) {
    onChange(entries.filter((_, other) => other !== index))
    addButton.current?.focus()
  }

  return (
    <div id={id} className="osdd-list-editor" tabIndex={-1} ref={root}>
      {entries.map((entry, index) => (
        <div key={index} className="osdd-row">
          <input
            className="osdd-input"
            value={entry}
            spellCheck={false}
            aria-label={`${label} ${index + 1}`}
            aria-describedby={describedBy}
            onChange={(event) => onChange(entries.with(index, event.target.value))}
            onKeyDown={addOnEnter}
          />
          <button
            type="button"
            className="osdd-button"
            aria-label={`${t(SETTINGS.remove)} ${entry}`}
            onClick={() => remove(index)}
          >
            {t(SETTINGS.remove)}
          </button>
        </div>
      ))}
      <button
        type="button"
        className="osdd-button"
        ref={addButton}
        aria-label={`${t(SETTINGS.add)}: ${label}`}
        onClick={add}
      >
        {t(SETTINGS.add)}
      </button>
    </div>
  )
}
