import { useEffect, useRef } from 'react'
import { useTranslate } from '../services.js'
import { SETTINGS } from '../texts/settings.js'

/**
 * An input for each entry, so that nothing typed can be left out of a save.
 * @param {{ label: string, entries: string[], describedBy: string, onChange: (entries: string[]) => void }} props
 */
export function ListEditor({ label, entries, describedBy, onChange }) {
  const t = useTranslate()
  const root = useRef(/** @type {HTMLDivElement | null} */ (null))
  const adder = useRef(/** @type {HTMLButtonElement | null} */ (null))
  const wasAdded = useRef(false)
  useEffect(() => {
    if (wasAdded.current) root.current?.querySelectorAll('input')[entries.length - 1]?.focus()
    wasAdded.current = false
  }, [entries.length])

  function add() {
    wasAdded.current = true
    onChange([...entries, ''])
  }

  /** @param {number} index */
  function remove(index) {
    onChange(entries.filter((_, other) => other !== index))
    adder.current?.focus()
  }

  return (
    <div className="osdd-list-editor" ref={root}>
      {entries.map((entry, index) => (
        <div key={index} className="osdd-row">
          <input
            className="osdd-input"
            value={entry}
            spellCheck={false}
            aria-label={`${label} ${index + 1}`}
            aria-describedby={describedBy}
            onChange={(event) => onChange(entries.with(index, event.target.value))}
            onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && add()}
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
        ref={adder}
        aria-label={`${t(SETTINGS.add)}: ${label}`}
        onClick={add}
      >
        {t(SETTINGS.add)}
      </button>
    </div>
  )
}
