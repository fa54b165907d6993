import { useState } from 'react'
import { Notice } from '../parts/Notice.jsx'
import { useLanguage, useStore, useTranslate } from '../services.js'
import { COMMON } from '../texts/common.js'
import { SETTINGS } from '../texts/settings.js'
import { useDraft } from './draft.js'
import { Field } from './Field.jsx'
import { groupsOf, presetsOf } from './layout.js'
import { ProjectStatus } from './ProjectStatus.jsx'
import { SaveBar } from './SaveBar.jsx'
import { useAnswer } from './useAnswer.js'
import { isSame, save, withDefaults } from './values.js'

/** @import { Catalog, Form, Key, Sessions, UseSessions, Values } from '../types.js' */
/** @import { Check } from './SaveBar.jsx' */
/** @import { Remark } from './types.js' */

const TYPING_PAUSE_MS = 250

/**
 * Has the core check the changes, by the rules that `odoo_config` and the doctor have too.
 * @param {Values} stored
 * @param {Values} changes
 * @returns {Check}
 */
function useCheck(stored, changes) {
  const language = useLanguage()
  const [round, setRound] = useState(0)
  const options = { occasion: [stored, round], delayMs: TYPING_PAUSE_MS }
  const { value = [], error, isCurrent } = useAnswer('check', { changes, language }, options)
  const remarks = /** @type {Remark[]} */ (value)
  const obstacles = remarks.filter(({ preventsSaving }) => preventsSaving)
  const invalid = [...new Set(obstacles.map(({ key }) => key))]
  return { remarks, invalid, error, isCurrent, repeat: () => setRound(round + 1) }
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
  const isWritable = writable && status !== 'unavailable'
  const stored = withDefaults(keys, saved)
  const { typed, changes, edit, discard } = useDraft(keys, stored)
  const check = useCheck(stored, changes)

  return (
    <>
      <p className="osdd-hint">{t(SETTINGS.intro)}</p>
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
              remarks={check.remarks.filter(({ key }) => key === name)}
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
          check={check}
          onSave={() => save(form, changes)}
          onDiscard={discard}
        />
      )}
    </>
  )
}

/**
 * The conversation that the person has before them, if any.
 * @param {Sessions} sessions
 */
function openSessionId({ current, byId }) {
  return current ?? Object.values(byId).find(({ retainedBy }) => retainedBy?.mainView)?.id
}

/**
 * The plugin's settings. The core says which keys there are, and the host's form stores them.
 * @param {{ form: Form, useSessions: UseSessions }} props
 */
export function SettingsPage({ form, useSessions }) {
  const t = useTranslate()
  const language = useLanguage()
  const { status, value: saved } = useStore(form)
  const sessionId = useSessions(openSessionId)
  // What the projects override depends on the host's values, so the core is asked after each save.
  const { value, error } = useAnswer('settings', { sessionId }, { occasion: saved })
  const catalog = status === 'loading' ? undefined : /** @type {Catalog | undefined} */ (value)
  return (
    <div className="osdd osdd-settings" lang={language}>
      <h2>Odoo SDD</h2>
      {error && (
        <Notice tone="bad" title={t(SETTINGS.unreachable)}>
          <p className="osdd-prose">{error}</p>
        </Notice>
      )}
      {catalog && <ProjectStatus projects={catalog.projects} saved={saved} />}
      {catalog && <Editor form={form} catalog={catalog} />}
      {!catalog && !error && <p className="osdd-hint">{t(COMMON.loading)}</p>}
    </div>
  )
}
