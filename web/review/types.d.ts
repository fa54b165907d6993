// The whole of a question, as crates/workflow/src/question/ gives it. Its texts are already in the
// person's language.

export interface Review {
  risks: string[]
  ask: string
  notes: string[]
  lists: { title: string; items: string[] }[]
  sections: Section[]
  /** The Markdown file that has the same. */
  file: string | null
}

/** `omitted` counts the rows or lines that only the file has. */
export type Section = { title: string; omitted: number } & (
  | { kind: 'document'; nodes: Node[] }
  | { kind: 'table'; columns: string[]; rows: Row[] }
  | { kind: 'diff' | 'code'; text: string }
  | { kind: 'picture' }
)

export interface Row {
  tone: 'plain' | 'added' | 'changed' | 'removed' | 'good' | 'doubtful' | 'bad'
  cells: string[]
}

export type Node = string | Element

export interface Element {
  kind: string
  /** A heading's level, or the first number of a numbered list. */
  number?: number
  children: Node[]
}
