import { useState } from 'react'
import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Notice } from '../parts/Notice.jsx'
import { useLanguage, useTranslate } from '../services.js'
import { ENVIRONMENT_NAMES, GRADES, PROJECT, SETTINGS } from '../texts/settings.js'
import { useAnswer } from './useAnswer.js'

/** @import { Tone, Values } from '../types.js' */
/** @import { Diagnosis, Finding, OpenProject } from './types.js' */

/** @type {Record<Finding['grade'], Tone>} */
const TONES = { good: 'good', limited: 'warn', broken: 'bad' }

/** A save stores its keys one by one, and the doctor should log in to Odoo only once for it. */
const DELAY_MS = 300

/** @param {{ connection: NonNullable<Diagnosis['connection']> }} props */
function Connection({ connection: { url, db, user, environment, file } }) {
  const t = useTranslate()
  return (
    <dl className="osdd-connection">
      <dt>{t(PROJECT.address)}</dt>
      <dd>
        {url} <Badge word={environment}>{translateWord(t, ENVIRONMENT_NAMES, environment)}</Badge>
      </dd>
      <dt>{t(PROJECT.database)}</dt>
      <dd>{db}</dd>
      <dt>{t(PROJECT.user)}</dt>
      <dd>{user}</dd>
      <dt>{t(PROJECT.file)}</dt>
      <dd>{file}</dd>
    </dl>
  )
}

/** @param {{ findings: Finding[] }} props */
function Findings({ findings }) {
  const t = useTranslate()
  return (
    <ul className="osdd-diagnosis">
      {findings.map(({ grade, topic, text }, index) => (
        <li key={index}>
          <Badge tone={TONES[grade]}>{t(GRADES[grade])}</Badge> <strong>{topic}</strong>
          <p>{text}</p>
        </li>
      ))}
    </ul>
  )
}

/**
 * What needs the person comes first, and what is in order is folded away.
 * @param {{ diagnosis: Diagnosis }} props
 */
function Report({ diagnosis: { connection, findings } }) {
  const t = useTranslate()
  /** @param {Finding['grade']} wanted */
  const graded = (wanted) => findings.filter(({ grade }) => grade === wanted)
  return (
    <>
      {connection && <Connection connection={connection} />}
      <Findings findings={[...graded('broken'), ...graded('limited')]} />
      <details>
        <summary>{t(PROJECT.inOrder, { count: graded('good').length })}</summary>
        <Findings findings={graded('good')} />
      </details>
    </>
  )
}

/** @param {{ sessionId: string, saved: Values | undefined }} props */
function Doctor({ sessionId, saved }) {
  const t = useTranslate()
  const language = useLanguage()
  const [round, setRound] = useState(0)
  const options = { occasion: [saved, round], delayMs: DELAY_MS }
  const { value, error, isCurrent } = useAnswer('doctor', { sessionId, language }, options)
  const diagnosis = error ? undefined : /** @type {Diagnosis | undefined} */ (value)
  return (
    <>
      <div className="osdd-row">
        <output className="osdd-grow">
          {!isCurrent && t(SETTINGS.checking)}
          {isCurrent && diagnosis && (
            <Badge tone={diagnosis.isReady ? 'good' : 'bad'}>
              {t(diagnosis.isReady ? PROJECT.ready : PROJECT.notReady)}
            </Badge>
          )}
        </output>
        <button
          type="button"
          className="osdd-button"
          aria-disabled={!isCurrent}
          onClick={() => isCurrent && setRound(round + 1)}
        >
          {t(PROJECT.checkAgain)}
        </button>
      </div>
      {error && (
        <Notice tone="bad" title={t(PROJECT.unchecked)}>
          <p className="osdd-prose">{error}</p>
        </Notice>
      )}
      {diagnosis && <Report diagnosis={diagnosis} />}
    </>
  )
}

/**
 * One open project's connection to Odoo, and the doctor's findings under the saved settings.
 * @param {{ projects: OpenProject[], saved: Values | undefined }} props
 */
export function ProjectStatus({ projects, saved }) {
  const t = useTranslate()
  const [chosen, setChosen] = useState('')
  const project = projects.find(({ root }) => root === chosen) ?? projects.at(0)
  return (
    <section className="osdd-project" aria-label={t(PROJECT.title)}>
      <h3>{t(PROJECT.title)}</h3>
      {!project && <p className="osdd-hint">{t(PROJECT.none)}</p>}
      {projects.length === 1 && <code>{project?.root}</code>}
      {projects.length > 1 && (
        <select
          className="osdd-input"
          aria-label={t(PROJECT.choose)}
          value={project?.root}
          onChange={(event) => setChosen(event.target.value)}
        >
          {projects.map(({ root }) => (
            <option key={root} value={root}>
              {root.split(/[/\\]/).at(-1)} ({root})
            </option>
          ))}
        </select>
      )}
      {project && <Doctor key={project.sessionId} sessionId={project.sessionId} saved={saved} />}
    </section>
  )
}
