import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Time } from '../parts/Time.jsx'
import { useTranslate } from '../services.js'
import { ENVIRONMENTS, INSTANCE_PROBLEMS, PANEL } from '../texts/panel.js'

/** @import { Instance, Panel } from '../types.js' */

/**
 * Which Odoo the conversation works on, and whether it has a grant for it.
 * @param {{ instance: Instance | null, problem: Panel['instanceProblem'] }} props
 */
export function InstanceBar({ instance, problem }) {
  const t = useTranslate()
  if (!instance) {
    return (
      <p className="osdd-instance osdd-hint">
        {t(PANEL.noInstance)}{' '}
        {problem && t(INSTANCE_PROBLEMS[problem.kind], { file: problem.file ?? '' })}
      </p>
    )
  }
  const { name, url, db, environment, granted, grantUntil } = instance
  return (
    <p className="osdd-instance osdd-row" data-environment={environment}>
      <Badge word={environment}>{translateWord(t, ENVIRONMENTS, environment)}</Badge>
      {name && <strong>{name}</strong>}
      <code>
        {url} · {db}
      </code>
      <span className="osdd-hint osdd-end">
        {t(granted ? PANEL.granted : PANEL.notGranted)}{' '}
        {granted && grantUntil && <Time at={grantUntil} />}
      </span>
    </p>
  )
}
