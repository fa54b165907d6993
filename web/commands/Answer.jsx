// The answers to the plugin's slash commands. The host's own row shows only the start of one line.
import { useLanguage, useStore, useTranslate } from '../services.js'
import { COMMON } from '../texts/common.js'

/** @import { UseSessions } from '../types.js' */
/** @import { CommandOutcome, LastAnswers } from './answers.js' */

/** @param {{ name: string, outcome: CommandOutcome | null }} props */
function Answer({ name, outcome }) {
  const t = useTranslate()
  const language = useLanguage()
  return (
    <div className="osdd osdd-command" lang={language}>
      <div className="osdd-notice" data-tone={outcome?.kind === 'error' ? 'bad' : 'plain'}>
        <code>/{name}</code>
        <output className="osdd-prose">{outcome ? outcome.text : t(COMMON.loading)}</output>
      </div>
    </div>
  )
}

/**
 * A command's row in the chat.
 * @param {{ node: { name: string, outcome: CommandOutcome | null } }} props
 */
export function CommandRow({ node }) {
  return <Answer name={node.name} outcome={node.outcome} />
}

/**
 * The last answer, above the input of a new conversation. DSH shows no chat there until the
 * first message, so a command's row has no place.
 * @param {object} props
 * @param {string} props.sessionId
 * @param {UseSessions} props.useSessions
 * @param {LastAnswers} props.answers
 */
export function AnswerInNewConversation({ sessionId, useSessions, answers }) {
  const answer = useStore(answers).get(sessionId)
  const isNew = useSessions(({ byId }) => byId[sessionId]?.blank)
  if (!answer || !isNew) return null
  return (
    <div className="osdd-command-dock">
      <Answer {...answer} />
    </div>
  )
}
