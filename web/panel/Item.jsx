import { useTranslate } from '../services.js'
import { PANEL } from '../texts/panel.js'

/** @import { ReactNode } from 'react' */

/**
 * One entry of a list. Its badge goes below its heading where both do not fit on a line.
 * @param {{ heading: ReactNode, badge?: ReactNode, state?: string, children?: ReactNode }} props
 */
export function Item({ heading, badge, state, children }) {
  return (
    <li className="osdd-item" data-state={state}>
      <div className="osdd-item-head">
        <div className="osdd-item-name">{heading}</div>
        {badge}
      </div>
      {children}
    </li>
  )
}

/**
 * Lines that are one click away. There is nothing to click if there are none.
 * @param {{ title: string, lines: (string | null)[] }} props
 */
export function More({ title, lines }) {
  const text = lines.filter(Boolean).join('\n')
  if (!text) return null
  return (
    <details className="osdd-more">
      <summary>{title}</summary>
      <p className="osdd-prose">{text}</p>
    </details>
  )
}

/**
 * The first line of a report. The rest, which is often addressed to the agent, is one click away.
 * @param {{ text: string }} props
 */
export function Report({ text }) {
  const t = useTranslate()
  const [first, ...rest] = text.trim().split('\n')
  return (
    <>
      <p>{first}</p>
      <More title={t(PANEL.details)} lines={rest} />
    </>
  )
}
