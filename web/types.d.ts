// What the browser half takes from the host, and from the plugin's RPC channel (tools/panel/).
import type { ComponentType } from 'react'
import type { Review as Whole, Row } from './review/types.js'
import type { OpenProject } from './settings/types.js'

/** A value that changes, in the form that React's `useSyncExternalStore` reads. */
export interface Store<T> {
  getSnapshot(): T
  subscribe(listener: () => void): () => void
}

/** One text in English, Chinese and Spanish. */
export type Text = readonly [en: string, zh: string, es: string]
export type Language = 'en' | 'zh' | 'es'
export type Translate = (text: Text, values?: Record<string, string | number>) => string
export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'info' | 'alarm'

// The host.

export type Value = string | number | boolean | string[]
export type Values = Record<string, Value>

/** The host's store of the plugin's settings. */
export interface Form extends Store<{ status: string; writable: boolean; value?: Values }> {
  set(key: string, value: Value): Promise<unknown>
}

/** The host's list of conversations. DSH 0.1 has `current`, and DSH 0.2 `retainedBy`. */
export interface Sessions {
  current?: string
  byId: Record<string, { id: string; blank?: boolean; retainedBy?: { mainView?: number } }>
}

/** The host gives this hook to each component in a slot. */
export type UseSessions = <T>(select: (sessions: Sessions) => T) => T

export type Locale = Store<{ active: string; locales?: readonly { id: string }[] }>

export interface Context {
  slots: {
    inject(name: string, register: () => () => void): void
    register(
      options: { name: string } & Record<string, unknown>,
      component: ComponentType<any>,
    ): () => void
  }
  locale: Locale
  on(event: 'connection/reset', listener: () => void): () => void
  connection: {
    rpc: {
      call(
        channel: string,
        endpoint: string,
        payload: object,
      ): Promise<{ ok: true; value: any } | { ok: false; error: { message: string } }>
    }
  }
  settingsScope: { bind(spec: { namespace: string }): Form }
  configForms: { get(rowId: string): Form }
  sidebarRightTabs: { register(kind: object): () => void }
  sidebarRight: { openTab(kind: string): void }
  inject(services: string[], use: (ctx: Context) => void): void
  on(
    event: 'command/executed',
    listener: (sessionId: string, name: string, outcome: { kind: string; text?: string }) => void,
  ): void
  effect(start: () => () => void): void
}

/** A running call has `argsRaw`. A finished one has `kind`, and the rest. */
export interface Block {
  callId: string
  argsRaw?: string
  kind?: 'tool-result'
  call?: { argsRaw: string } | null
  content?: readonly { type: string; text?: string }[]
  isError?: boolean
  meta?: unknown
}

// The `settings` endpoint.

export interface Key {
  type: 'string' | 'boolean' | 'integer' | 'array'
  enum?: string[]
  /** What each entry of a list may be. */
  items?: { enum?: string[] }
  default: Value
  description: string
}

export interface Catalog {
  keys: Record<string, Key>
  overrides: { project: string; values: Values }[]
  projects: OpenProject[]
}

// The `panel` endpoint.

export interface PanelRequest {
  /** The spec to show, in place of the conversation's. */
  specId?: string
  /** The answer then has only `isOdoo` and `jobs`. */
  isBrief?: boolean
  language?: Language
}

export interface Panel {
  isOdoo: boolean
  stopped: string | null
  autonomy: string
  instance: Instance | null
  instanceProblem: { kind: string; file: string | null } | null
  waiver: string | null
  waiting: Waiting | null
  /** What the spec that is shown is to the conversation. */
  relation: Relation | null
  spec: Spec | null
  unreadableSpec: UnreadableSpec | null
  specs: ListedSpec[]
  batchesWithoutSpec: Configuration[]
  /** Both lists have the newest first. */
  jobs: Job[]
  rejections: Rejection[]
}

export type Relation = 'own' | 'adopted' | 'other'

export interface ListedSpec {
  id: string
  title: string
  relation: Relation
  phase: string | null
  mode: string | null
  updatedAt: string | null
}

export interface UnreadableSpec {
  id: string
  title: string
  claimedPhase: string | null
  criteria: Criterion[]
  problem: string | null
}

export interface Job {
  callId: string
  /** Such as `odoo_tests/run`. */
  operation: string
  subject: string
  state: 'running' | 'succeeded' | 'failed' | 'cancelled' | 'interrupted'
  startedAt: string
  endedAt: string | null
  result: Pick<Result, 'ok' | 'status' | 'passed' | 'failed' | 'skipped'> | null
  text: string | null
}

export interface Rejection {
  question: string
  at: string
  approvedAt: string | null
}

export interface Place {
  url: string
  db: string
  environment: string
}

export interface Configuration {
  specId: string
  batches: Batch[]
  verifications: {
    isPromotion: boolean
    place: Place | null
    at: string
    holds: boolean
    isCurrent: boolean
    warnings: string[]
  }[]
  problems: string[]
}

export interface Batch {
  id: string
  title: string
  scope: string
  isImport: boolean
  operations: number
  isRejected: boolean
  targets: {
    place: Place | null
    state: string
    applied: number
    created: number
    updated: number
    at: string | null
    error: string | null
    differences: string[]
    differenceCount: number
  }[]
}

export interface Instance {
  name: string | null
  url: string
  db: string
  environment: string
  granted: boolean
  grantUntil: string | null
}

export interface Waiting {
  who: 'person' | 'reviewer' | 'proxy'
  callId: string
  sessionId: string
  question: string
  diff: string | null
  review: Whole | null
}

export interface Spec {
  id: string
  title: string
  mode: string | null
  phase: string
  steps: { phase: string; state: string; isReached: boolean }[]
  verdict: 'PASSED' | 'FAILED' | 'STALE' | null
  failure: { detail: string; at: string } | null
  /** The approved documents that have been edited since. */
  drifted: string[]
  block:
    | { kind: 'parked'; question: string }
    | { kind: 'outOfAttempts' }
    | { kind: 'byAgent'; reason: string | null }
    | null
  next: string
  attempts: { used: number; max: number }
  failures: number
  criteria: Criterion[]
  configuration: Configuration | null
  finalChecks: {
    module: string
    check: string
    state: string
    lines: string[]
    at: string
    isCurrent: boolean
  }[]
  reviews: Review[]
  checkpoints: { id: string; files: number; createdAt: string; isBase: boolean }[]
  logbookEntries: number
  logbook: {
    id: number
    kind: string
    phase: string
    summary: string
    createdAt: string
    decidedBy: string | null
  }[]
}

export interface Criterion {
  id: string
  text: string
  scenario: string | null
  standing: string
  why: string[]
  check: {
    kind: string
    names: string
    expected: string | null
    passed: boolean
    at: string
    place: Place | null
  } | null
}

export interface Review {
  round: number
  at: string
  depth: string
  outcome: string
  reason: string
  summary: string
  acceptedByPerson?: boolean
  risks: { id: string; severity: string; file: string; line: number | null; text: string }[]
  weakChecks: { criterion: string; why: string }[]
  unjudged: string[]
  unknowns: string[]
  isCurrent: boolean
}

/** `panel` is undefined before the first answer, and null for a session that the host does not hold. */
export interface Reading {
  panel?: Panel | null
  error?: string
}

// Tool results (docs/tools.md), as far as a card reads them.

export interface Finding {
  severity: string
  message: string
  file?: string
  /** In a batch, in place of a file. */
  where?: string
  line?: number
  rule?: string
  hint?: string
}

export interface TestResult {
  name: string
  outcome: string
  file?: string
  line?: number
  message?: string
}

export interface CardTableData {
  title: string
  columns: string[]
  rows: Row[]
  /** How many rows the result leaves out. */
  omitted?: number
}

/** What a planned batch would do. */
export interface Changes {
  tally: string
  risks: string[]
  tables: CardTableData[]
}

export interface BatchVerdict {
  id: string
  title: string
  standing: string
  problems: string[]
  omitted: number
}

/** One column of an import's mapping. */
export interface Column {
  column: string
  field?: string
  default?: unknown
  replace?: Record<string, unknown>
  skip_if?: unknown[]
  create_missing?: boolean
  fill_down?: boolean
  clear?: boolean
}

export interface Result {
  operation?: string
  ok?: boolean
  valid?: boolean
  clean?: boolean
  success?: boolean
  running?: boolean
  status?: string
  detail?: string
  phase?: string
  findings?: Finding[]
  tests?: TestResult[]
  passed?: number
  failed?: number
  skipped?: number
  /** Only smoke has it. */
  notTried?: string[]
  modules?: { name: string; state: string; latest_version?: string | false }[]
  traceback?: string
  brokenBefore?: string[]
  notRestored?: string[]
  // The checks of source.
  complete?: boolean
  refused?: boolean
  suppressed?: string[]
  // odoo_module.
  code?: string
  restartNeeded?: string[]
  effects?: { kind: string; weight: string }[]
  lost?: string[]
  indeterminate?: boolean
  // Batches and imports.
  changes?: Changes
  obstacle?: string
  verdicts?: BatchVerdict[]
  warnings?: string[]
  results?: { detail?: string }[]
  headers?: string[]
  sheets?: { name: string }[]
  sample?: { number: number; cells: string[] }[]
  columns?: Column[]
  rowCount?: number
  doubts?: string[]
  // odoo_execute.
  denied?: boolean
  reason?: string
  result?: string
  total?: number
}

/** What every component of the plugin can reach, through `ServicesContext`. */
export interface Services {
  language: Store<Language>
  request(endpoint: string, payload: object): Promise<any>
  feedOf(sessionId: string, request?: PanelRequest): Store<Reading>
}
