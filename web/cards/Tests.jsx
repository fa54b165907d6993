import { named } from '../language.js'
import { Badge } from '../parts/Badge.jsx'
import { Capped } from '../parts/Capped.jsx'
import { useTranslate } from '../services.js'
import { TEST_OUTCOMES } from '../texts/cards.js'

/** @import { TestResult } from '../types.js' */

const TESTS_SHOWN = 12

/** @param {{ tests: TestResult[] }} props */
export function Tests({ tests }) {
  const t = useTranslate()
  const failuresFirst = tests.toSorted(
    (one, other) => Number(other.outcome === 'failed') - Number(one.outcome === 'failed'),
  )
  return (
    <Capped items={failuresFirst} limit={TESTS_SHOWN}>
      {(shown) => (
        <ul className="osdd-items">
          {shown.map(({ name, outcome, file, line, message }, index) => (
            <li key={index}>
              <Badge word={outcome}>{named(t, TEST_OUTCOMES, outcome)}</Badge>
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
          ))}
        </ul>
      )}
    </Capped>
  )
}
