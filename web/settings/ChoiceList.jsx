import { translateWord } from '../language.js'
import { useTranslate } from '../services.js'
import { CHOICES } from '../texts/keys.js'

/**
 * Edits a list of known words, with a checkbox for each, so that no other word can be saved.
 * @param {object} props
 * @param {string} props.id
 * @param {string} props.label
 * @param {string[]} props.choices
 * @param {string[]} props.chosen
 * @param {string} props.describedBy
 * @param {(chosen: string[]) => void} props.onChange
 */
export function ChoiceList({ id, label, choices, chosen, describedBy, onChange }) {
  const t = useTranslate()

  /**
   * @param {string} changed
   * @param {boolean} isTicked
   */
  function tick(changed, isTicked) {
    onChange(choices.filter((choice) => (choice === changed ? isTicked : chosen.includes(choice))))
  }

  return (
    <fieldset
      id={id}
      className="osdd-choice-list"
      tabIndex={-1}
      aria-label={label}
      aria-describedby={describedBy}
    >
      {choices.map((choice) => (
        <label key={choice} className="osdd-row">
          <input
            type="checkbox"
            checked={chosen.includes(choice)}
            onChange={(event) => tick(choice, event.target.checked)}
          />
          {translateWord(t, CHOICES, choice)}
        </label>
      ))}
    </fieldset>
  )
}
