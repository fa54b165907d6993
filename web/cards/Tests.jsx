import { translateWord } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Capped } from '../parts/Capped.jsx'
import { useTranslate } from '../services.js'
import { TEST_OUTCOMES } from '../texts/cards.js'

/** @import { TestResult } from '../types.js' */

const TESTS_SHOWN = 12

/** @param {{ test: TestResult }} props */
function TestItem({ test: { name, outcome, file, line, message } }) {
  const t = useTranslate()
  return (
    <li>
      <Badge word={outcome}>{translateWord(t, TEST_OUTCOMES, outcome)}</Badge>
      <div className="osdd-grow">
        <p>{name}</p>
        {message && <pre>{message}</pre>}
        {file && (
          <p className="osdd-hint">
            <code>{line ? `${file}:${line}` : file}</code>
          </p>
        )}
      </div>
    </li>
  )
}

/**
 * The tests of a run. The failures come first, so that a long list does not hide them.
 * @param {{ tests: TestResult[] }} props
 */
export function Tests({ tests }) {
  const failed = tests.filter(({ outcome }) => outcome === 'failed')
  const others = tests.filter(({ outcome }) => outcome !== 'failed')
  return (
    <Capped items={[...failed, ...others]} limit={TESTS_SHOWN}>
      {(shown) => (
        <ul className="osdd-items">
          {shown.map((test, index) => (
            <TestItem key={index} test={test} />
          ))}
        </ul>
      )}
    </Capped>
  )
}
