import { useId } from 'react'
import { named } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { useTranslate } from '../services.js'
import { CHOICES, KEYS } from '../texts/keys.js'
import { SETTINGS } from '../texts/settings.js'
import { ListEditor } from './ListEditor.jsx'
import { describe, isSame, valueOf } from './values.js'

/** @import { Catalog, Key, Translate, Value } from '../types.js' */

/** @type {(t: Translate, name: string) => string} */
export const labelOf = (t, name) => (name in KEYS ? t(KEYS[name].label) : name)

/** @param {{ id: string, label: string, schema: Key, typed: Value, isInvalid: boolean, onChange: (typed: Value) => void }} props */
function Control({ id, label, schema, typed, isInvalid, onChange }) {
  const t = useTranslate()
  const shared = { id, 'aria-describedby': `${id}-notes` }
  if (Array.isArray(typed))
    return (
      <ListEditor
        label={label}
        entries={typed}
        describedBy={shared['aria-describedby']}
        onChange={onChange}
      />
    )
  if (typeof typed === 'boolean') {
    return (
      <input
        {...shared}
        className="osdd-switch"
        type="checkbox"
        checked={typed}
        onChange={(event) => onChange(event.target.checked)}
      />
    )
  }
  if (schema.enum) {
    return (
      <select
        {...shared}
        className="osdd-input"
        value={typed}
        onChange={(event) => onChange(event.target.value)}
      >
        {schema.enum.map((choice) => (
          <option key={choice} value={choice}>
            {named(t, CHOICES, choice)}
          </option>
        ))}
      </select>
    )
  }
  return (
    <input
      {...shared}
      className="osdd-input"
      value={typed}
      placeholder={String(schema.default)}
      inputMode={schema.type === 'integer' ? 'numeric' : 'text'}
      spellCheck={false}
      aria-invalid={isInvalid}
      onChange={(event) => onChange(event.target.value)}
    />
  )
}

/** @param {{ name: string, catalog: Catalog, typed: Value, isChanged: boolean, problem?: string, onChange: (typed: Value) => void }} props */
export function Field({ name, catalog, typed, isChanged, problem, onChange }) {
  const [t, id] = [useTranslate(), useId()]
  const [schema, label] = [catalog.keys[name], labelOf(t, name)]
  const isWide = schema.type === 'array' || (schema.type === 'string' && !schema.enum)

  function reset() {
    onChange(schema.default)
    // The button goes, and would take the focus with it.
    document.getElementById(id)?.focus()
  }

  return (
    <div className="osdd-field" data-key={name} data-wide={isWide}>
      <div className="osdd-row">
        <label htmlFor={id}>{label}</label>
        {isChanged && <Badge tone="info">{t(SETTINGS.unsaved)}</Badge>}
      </div>
      <Control
        id={id}
        label={label}
        schema={schema}
        typed={typed}
        isInvalid={Boolean(problem)}
        onChange={onChange}
      />
      <div id={`${id}-notes`} className="osdd-notes">
        {problem && (
          <p className="osdd-problem" role="alert">
            {problem}
          </p>
        )}
        <p className="osdd-hint">
          {name in KEYS ? t(KEYS[name].help) : schema.description} <code>{name}</code>{' '}
          {!isSame(valueOf(schema, typed), schema.default) && (
            <button
              type="button"
              className="osdd-link"
              aria-label={`${t(SETTINGS.reset)}: ${label}`}
              onClick={reset}
            >
              {t(SETTINGS.reset)}
            </button>
          )}
        </p>
        {catalog.overrides
          .filter(({ values }) => name in values)
          .map(({ project, values }) => (
            <p key={project} className="osdd-hint">
              <Badge tone="warn">{t(SETTINGS.overridden)}</Badge>{' '}
              {t(SETTINGS.override, { project, value: describe(t, schema, values[name]) })}
            </p>
          ))}
      </div>
    </div>
  )
}
