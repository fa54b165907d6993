import { useEffect, useState } from 'react'
import { Notice } from '../parts/Notice.jsx'
import { useLanguage, useServices, useStore, useTranslate } from '../services.js'
import { COMMON } from '../texts/common.js'
import { SETTINGS } from '../texts/settings.js'
import { Field } from './Field.jsx'
import { groupsOf, presetsOf } from './layout.js'
import { SaveBar } from './SaveBar.jsx'
import { isSame, problemWith, save, valueOf } from './values.js'

/** @import { Catalog, Form, Values } from '../types.js' */

/** Unsaved edits outlive the dialog, which Escape closes without asking. @type {Values} */
let unsaved = {}

/** @param {{ form: Form, catalog: Catalog }} props */
function Editor({ form, catalog }) {
  const t = useTranslate()
  const { keys } = catalog
  const { status, writable, value: saved } = useStore(form)
  const [edits, setEdits] = useState(unsaved)
  useEffect(() => void (unsaved = edits), [edits])
  if (status === 'loading') return <p className="osdd-hint">{t(COMMON.loading)}</p>

  const isWritable = writable && status !== 'unavailable'
  const stored = Object.fromEntries(
    Object.entries(keys).map(([name, key]) => [name, saved?.[name] ?? key.default]),
  )
  const typed = { ...stored, ...edits }
  const edited = Object.entries(edits).map(
    ([name, edit]) => /** @type {const} */ ([name, valueOf(keys[name], edit)]),
  )
  const changes = Object.fromEntries(edited.filter(([name, value]) => !isSame(value, stored[name])))
  const problems = Object.fromEntries(
    Object.entries(changes).map(([name, value]) => [name, problemWith(t, name, keys[name], value)]),
  )

  /** @param {Values} more */
  const edit = (more) => setEdits((before) => ({ ...before, ...more }))

  async function store() {
    const refused = await save(form, changes)
    // What was refused, or typed during the save, stays in the form.
    setEdits((now) =>
      Object.fromEntries(
        Object.entries(now).filter(
          ([name, value]) => refused.includes(name) || value !== edits[name],
        ),
      ),
    )
    return refused
  }

  return (
    <>
      {!isWritable && <Notice tone="warn" title={t(SETTINGS.readOnly)} />}
      <fieldset disabled={!isWritable}>
        <legend>{t(SETTINGS.presets)}</legend>
        <div className="osdd-presets">
          {presetsOf(keys).map(({ label, help, values }) => (
            <button
              key={label[0]}
              type="button"
              aria-pressed={isSame({ ...typed, ...values }, typed)}
              onClick={() => edit(values)}
            >
              <strong>{t(label)}</strong> <span className="osdd-hint">{t(help)}</span>
            </button>
          ))}
        </div>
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
          invalid={Object.keys(problems).filter((name) => problems[name])}
          onSave={store}
          onDiscard={() => setEdits({})}
        />
      )}
    </>
  )
}

/** @param {{ form: Form }} props */
export function SettingsPage({ form }) {
  const [t, language, { request }] = [useTranslate(), useLanguage(), useServices()]
  const { value: saved } = useStore(form)
  const [{ catalog, error }, setAnswer] = useState(
    /** @type {{ catalog?: Catalog, error?: string }} */ ({}),
  )

  // What a project overrides depends on the host's values, so a save asks again.
  useEffect(() => {
    let isCurrent = true
    request('settings', {}).then(
      (found) => isCurrent && setAnswer({ catalog: found }),
      (cause) => isCurrent && setAnswer((before) => ({ ...before, error: String(cause.message) })),
    )
    return () => void (isCurrent = false)
  }, [request, saved])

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
