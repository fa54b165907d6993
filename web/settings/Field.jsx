import { useId } from 'react'
import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { useTranslate } from '../services.js'
import { CHOICES, KEYS } from '../texts/keys.js'
import { SETTINGS } from '../texts/settings.js'
import { ChoiceList } from './ChoiceList.jsx'
import { ListEditor } from './ListEditor.jsx'
import { Remarks } from './Remarks.jsx'
import { describe, isSame, valueOf } from './values.js'

/** @import { Catalog, Key, Translate, Value } from '../types.js' */
/** @import { Remark } from './types.js' */

/** @type {(t: Translate, name: string) => string} */
export const labelOf = (t, name) => (name in KEYS ? t(KEYS[name].label) : name)

/**
 * The input that suits a key's type.
 * @param {object} props
 * @param {string} props.id
 * @param {string} props.label
 * @param {Key} props.schema
 * @param {Value} props.typed
 * @param {boolean} props.isInvalid
 * @param {(typed: Value) => void} props.onChange
 */
function Control({ id, label, schema, typed, isInvalid, onChange }) {
  const t = useTranslate()
  const notesId = `${id}-notes`
  const shared = { id, 'aria-describedby': notesId }
  if (Array.isArray(typed) && schema.items?.enum) {
    return (
      <ChoiceList
        id={id}
        label={label}
        choices={schema.items.enum}
        chosen={typed}
        describedBy={notesId}
        onChange={onChange}
      />
    )
  }
  if (Array.isArray(typed)) {
    return (
      <ListEditor id={id} label={label} entries={typed} describedBy={notesId} onChange={onChange} />
    )
  }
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
            {translateWord(t, CHOICES, choice)}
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

/**
 * A line for each project whose own config overrides this key.
 * @param {{ name: string, catalog: Catalog }} props
 */
function Overrides({ name, catalog }) {
  const t = useTranslate()
  const schema = catalog.keys[name]
  const overrides = catalog.overrides.filter(({ values }) => name in values)
  return overrides.map(({ project, values }) => (
    <p key={project} className="osdd-hint">
      <Badge tone="warn">{t(SETTINGS.overridden)}</Badge>{' '}
      {t(SETTINGS.override, { project, value: describe(t, schema, values[name]) })}
    </p>
  ))
}

/**
 * One setting: its label, its input and the notes below it.
 * @param {object} props
 * @param {string} props.name
 * @param {Catalog} props.catalog
 * @param {Value} props.typed What the input holds, which need not be saved or valid.
 * @param {boolean} props.isChanged
 * @param {Remark[]} props.remarks
 * @param {(typed: Value) => void} props.onChange
 */
export function Field({ name, catalog, typed, isChanged, remarks, onChange }) {
  const t = useTranslate()
  const id = useId()
  const schema = catalog.keys[name]
  const label = labelOf(t, name)
  const help = name in KEYS ? t(KEYS[name].help) : schema.description
  const isDefault = isSame(valueOf(schema, typed), schema.default)
  const isWide = schema.type === 'array' || (schema.type === 'string' && !schema.enum)

  function reset() {
    onChange(schema.default)
    // The reset button disappears now, and would take the focus with it.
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
        isInvalid={remarks.some(({ preventsSaving }) => preventsSaving)}
        onChange={onChange}
      />
      <div id={`${id}-notes`} className="osdd-notes">
        <Remarks remarks={remarks} />
        <p className="osdd-hint">
          {help} <code>{name}</code>{' '}
          {!isDefault && (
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
        <Overrides name={name} catalog={catalog} />
      </div>
    </div>
  )
}
