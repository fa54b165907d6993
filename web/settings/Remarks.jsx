/** @import { Remark } from './types.js' */

/**
 * What the core says of some values: why they cannot be saved, or what to know before saving.
 * @param {{ remarks: Remark[] }} props
 */
export function Remarks({ remarks }) {
  return remarks.map(({ text, preventsSaving }) => (
    <p key={text} className={preventsSaving ? 'osdd-problem' : 'osdd-warning'} role="alert">
      {text}
    </p>
  ))
}
