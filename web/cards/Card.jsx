import { useState } from 'react'
import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { useLanguage, useTranslate } from '../services.js'
import { CARDS, TOOL_TITLES } from '../texts/cards.js'

/** @import { ReactNode } from 'react' */
/** @import { Mark } from './badges.js' */

/**
 * The frame of each card: a heading that opens and closes its body.
 * @param {object} props
 * @param {string} props.toolName
 * @param {string} props.subject
 * @param {ReactNode} props.badges
 * @param {boolean} props.isOpenByDefault It holds until the person opens or closes the card.
 * @param {ReactNode} props.children
 */
export function Card({ toolName, subject, badges, isOpenByDefault, children }) {
  const t = useTranslate()
  const language = useLanguage()
  const [isOpenByChoice, setOpenByChoice] = useState(/** @type {boolean | undefined} */ (undefined))
  const isOpen = isOpenByChoice ?? isOpenByDefault
  return (
    <div className="osdd osdd-card" lang={language} data-tool={toolName}>
      <button
        type="button"
        className="osdd-card-row"
        aria-expanded={isOpen}
        onClick={() => setOpenByChoice(!isOpen)}
      >
        <span className="osdd-card-title">
          <svg viewBox="0 0 16 16" aria-hidden>
            <path d="m6 4 4 4-4 4" />
          </svg>
          <span>{translateWord(t, TOOL_TITLES, toolName)}</span>{' '}
          <span className="osdd-subject">{subject}</span>
        </span>{' '}
        {badges}
      </button>
      {isOpen && children}
    </div>
  )
}

/** @param {{ marks: Mark[] }} props */
export function Marks({ marks }) {
  const t = useTranslate()
  return marks.map(({ text, tone, count = 0 }, index) => (
    <Badge key={index} tone={tone}>
      {t(text, { count })}
    </Badge>
  ))
}

/**
 * The body of a finished call's card. The text that the model got is always within reach.
 * @param {{ text: string, richView?: ReactNode, inspect?: () => void }} props
 */
export function FinishedBody({ text, richView, inspect }) {
  const t = useTranslate()
  return (
    <div className="osdd-card-body">
      {richView ?? <pre>{text}</pre>}
      <footer>
        {richView && (
          <details className="osdd-grow">
            <summary>{t(CARDS.text)}</summary>
            <pre>{text}</pre>
          </details>
        )}
        {inspect && (
          <button type="button" className="osdd-link osdd-end" onClick={inspect}>
            {t(CARDS.inspect)}
          </button>
        )}
      </footer>
    </div>
  )
}
