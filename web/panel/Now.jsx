import { translateWord } from '../language.js'
import { useTranslate } from '../services.js'
import { AGENT_STEPS, NOW, PERSON_STEPS } from '../texts/progress.js'

/** @import { ReactNode } from 'react' */
/** @import { Panel } from '../types.js' */

/** @param {{ title: string, children: ReactNode }} props */
function Advice({ title, children }) {
  return (
    <section className="osdd-now" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  )
}

/**
 * What the person can do now, or else what the agent does next.
 * @param {{ panel: Panel }} props
 */
export function Now({ panel: { stopped, waiting, relation, spec, jobs } }) {
  const t = useTranslate()
  if (waiting?.who === 'person') {
    return (
      <Advice title={t(NOW.forYou)}>
        <p>{t(NOW.answer)}</p>
      </Advice>
    )
  }
  // In these cases a notice has said it.
  if (!spec || waiting || stopped !== null) return null
  if (relation === 'other' && !spec.block) return null

  const forPerson = spec.block?.kind === 'parked' ? NOW.answerParked : PERSON_STEPS[spec.next]
  if (forPerson) {
    return (
      <Advice title={t(NOW.forYou)}>
        <p>{t(forPerson, { id: spec.id })}</p>
      </Advice>
    )
  }
  const isBusy = jobs.some(({ state }) => state === 'running')
  return (
    <Advice title={t(NOW.forAgent)}>
      <p>
        {translateWord(t, AGENT_STEPS, spec.next)}{' '}
        {!isBusy && <span className="osdd-hint">{t(NOW.ifIdle)}</span>}
      </p>
    </Advice>
  )
}
