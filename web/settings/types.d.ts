// What the settings page is told by the core (crates/workflow/src/plugin/settings_page.rs).
import type { Values } from '../types.js'

/** A project that the host works in, with the conversation that stands for it. */
export interface OpenProject {
  root: string
  sessionId: string
}

/** The `check` endpoint gives a list of these. */
export interface Remark {
  key: string
  text: string
  preventsSaving: boolean
}

/** The `doctor` endpoint. */
export interface Diagnosis {
  isReady: boolean
  connection: { url: string; db: string; user: string; environment: string; file: string } | null
  findings: Finding[]
}

export interface Finding {
  grade: 'good' | 'limited' | 'broken'
  topic: string
  text: string
}

/** What the person has typed, and the stored values over which they typed it. */
export interface Draft {
  base: Values
  edits: Values
}
