import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { WaitingNotice, addsToPrompt } from '../parts/WaitingNotice.jsx'
import { useReading, useTranslate } from '../services.js'
import { CARDS, TOOL_TITLES } from '../texts/cards.js'
import { PHASES } from '../texts/panel.js'
import { badgesOf } from './badges.js'
import { readCall } from './call.js'
import { Card, FinishedBody, Marks } from './Card.jsx'
import { JobCard } from './JobCard.jsx'
import { richViewOf } from './views.jsx'

/** @import { Block } from '../types.js' */

export const CARD_TOOLS = Object.keys(TOOL_TITLES)

/**
 * The body of a running call's card: whom the call waits for, if anyone.
 * @param {{ sessionId: string, callId: string }} props
 */
function RunningBody({ sessionId, callId }) {
  const { panel } = useReading(sessionId)
  const waiting = panel?.waiting
  if (waiting?.callId !== callId) return null
  if (!addsToPrompt(waiting)) return null
  return <WaitingNotice waiting={waiting} />
}

/**
 * The phase that a spec is in after the call.
 * @param {{ phase?: string }} props
 */
function PhaseBadge({ phase }) {
  const t = useTranslate()
  if (!phase || !Object.hasOwn(PHASES, phase)) return null
  return <Badge word={phase}>{translateWord(t, PHASES, phase)}</Badge>
}

/**
 * One tool call in the chat. The card is open if it has something worth seeing.
 * @param {{ toolName: string, sessionId: string, block: Block, inspect?: () => void }} props
 */
export function ToolCard({ toolName, sessionId, block, inspect }) {
  const t = useTranslate()
  const call = readCall(block)
  const { callId } = block
  const heading = { toolName, subject: call.subject }
  if (call.isRunning) {
    return (
      <Card {...heading} badges={<Badge>{t(CARDS.running)}</Badge>} isOpenByDefault>
        <RunningBody sessionId={sessionId} callId={callId} />
      </Card>
    )
  }
  if (call.isJob) return <JobCard {...{ toolName, sessionId, callId, call, inspect }} />

  const marks = badgesOf(toolName, call)
  const richView = richViewOf(toolName, call)
  const hasFailed = marks.some(({ tone }) => tone === 'bad')
  const badges = (
    <>
      <Marks marks={marks} />
      {call.result.ok && <PhaseBadge phase={call.result.phase} />}
    </>
  )
  return (
    <Card {...heading} badges={badges} isOpenByDefault={hasFailed || richView !== undefined}>
      <FinishedBody text={call.text} richView={richView} inspect={inspect} />
    </Card>
  )
}
