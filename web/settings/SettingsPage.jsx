import { useEffect, useState } from 'react'
import { Notice } from '../parts/Notice.jsx'
import { useLanguage, useServices, useStore, useTranslate } from '../services.js'
import { COMMON } from '../texts/common.js'
import { SETTINGS } from '../texts/settings.js'
import { Field } from './Field.jsx'
import { groupsOf, presetsOf } from './layout.js'
import { SaveBar } from './SaveBar.jsx'
import { changesIn, isSame, problemsWith, save, withDefaults } from './values.js'

/** @import { Catalog, Form, Key, Values } from '../types.js' */

/**
 * Unsaved edits outlive the dialog, which Escape closes without asking.
 * @type {Values}
 */
let unsaved = {}

/** What the person has typed and not yet saved, as state that survives the dialog. */
function useEdits() {
  const [edits, setEdits] = useState(unsaved)
  useEffect(() => {
    unsaved = edits
  }, [edits])
  return { edits, setEdits }
}

/**
 * The core's keys, and what the open projects override. The overrides depend on the host's values,
 * so the core is asked again after each save. A failed request keeps the last catalog.
 * @param {Form} form
 */
function useCatalog(form) {
  const { request } = useServices()
  const { value: saved } = useStore(form)
  const [answer, setAnswer] = useState(/** @type {{ catalog?: Catalog, error?: string }} */ ({}))

  useEffect(() => {
    let isCurrent = true
    request('settings', {}).then(
      (catalog) => {
        if (isCurrent) setAnswer({ catalog })
      },
      (cause) => {
        if (isCurrent) setAnswer((before) => ({ ...before, error: String(cause.message) }))
      },
    )
    return () => {
      isCurrent = false
    }
  }, [request, saved])

  return answer
}

/**
 * A button for each preset. It shows as pressed while the form holds that preset's values.
 * @param {{ keys: Record<string, Key>, typed: Values, onChoose: (values: Values) => void }} props
 */
function Presets({ keys, typed, onChoose }) {
  const t = useTranslate()
  return (
    <div className="osdd-presets">
      {presetsOf(keys).map(({ label, help, values }) => (
        <button
          key={label[0]}
          type="button"
          aria-pressed={isSame({ ...typed, ...values }, typed)}
          onClick={() => onChoose(values)}
        >
          <strong>{t(label)}</strong> <span className="osdd-hint">{t(help)}</span>
        </button>
      ))}
    </div>
  )
}

/** @param {{ form: Form, catalog: Catalog }} props */
function Editor({ form, catalog }) {
  const t = useTranslate()
  const { keys } = catalog
  const { status, writable, value: saved } = useStore(form)
  const { edits, setEdits } = useEdits()
  if (status === 'loading') return <p className="osdd-hint">{t(COMMON.loading)}</p>

  const isWritable = writable && status !== 'unavailable'
  const stored = withDefaults(keys, saved)
  const typed = { ...stored, ...edits }
  const changes = changesIn(keys, stored, edits)
  const problems = problemsWith(t, keys, changes)

  /** @param {Values} values */
  const edit = (values) => setEdits((before) => ({ ...before, ...values }))

  async function saveChanges() {
    const refused = await save(form, changes)
    // What was refused, or typed during the save, stays in the form.
    setEdits((editsNow) => {
      const kept = Object.entries(editsNow).filter(
        ([name, value]) => refused.includes(name) || value !== edits[name],
      )
      return Object.fromEntries(kept)
    })
    return refused
  }

  return (
    <>
      {!isWritable && <Notice tone="warn" title={t(SETTINGS.readOnly)} />}
      <fieldset disabled={!isWritable}>
        <legend>{t(SETTINGS.presets)}</legend>
        <Presets keys={keys} typed={typed} onChoose={edit} />
      </fieldset>
      {groupsOf(keys).map(({ title, names }) => (
        <fieldset key={title[0]} disabled={!isWritable}>
          <legend>{t(title)}</legend>
          {names.map((name) => (
            <Field
              key={name}
              name={name}
              catalog={catalog}
              typed={typed[name]}
              isChanged={name in changes}
              problem={problems[name]}
              onChange={(value) => edit({ [name]: value })}
            />
          ))}
        </fieldset>
      ))}
      {isWritable && (
        <SaveBar
          keys={keys}
          stored={stored}
          changes={changes}
          invalid={Object.keys(problems)}
          onSave={saveChanges}
          onDiscard={() => setEdits({})}
        />
      )}
    </>
  )
}

/**
 * The plugin's settings. The core says which keys there are, and the host's form stores them.
 * @param {{ form: Form }} props
 */
export function SettingsPage({ form }) {
  const t = useTranslate()
  const language = useLanguage()
  const { catalog, error } = useCatalog(form)
  return (
    <div className="osdd osdd-settings" lang={language}>
      <h2>Odoo SDD</h2>
      <p className="osdd-hint">{t(SETTINGS.intro)}</p>
      {error && (
        <Notice tone="bad" title={t(SETTINGS.unreachable)}>
          <p className="osdd-prose">{error}</p>
        </Notice>
      )}
      {catalog && <Editor form={form} catalog={catalog} />}
      {!catalog && !error && <p className="osdd-hint">{t(COMMON.loading)}</p>}
    </div>
  )
}
