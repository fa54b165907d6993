// What the browser half takes from the host, and from the plugin's RPC channel (src/tools/panel.rs).
import type { ComponentType } from 'react'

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
}

// The `panel` endpoint.

export interface Panel {
  isOdoo: boolean
  stopped: string | null
  autonomy: string
  instance: Instance | null
  instanceProblem: string | null
  waiver: string | null
  unreadableSpec: string | null
  waiting: Waiting | null
  spec: Spec | null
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
  question: string
  diff: string | null
}

export interface Spec {
  id: string
  title: string
  mode: string
  phase: string
  reached: string
  phases: string[]
  next: string
  verdict: string | null
  iterations: { used: number; max: number }
  failures: { count: number; max: number }
  parkedQuestion: string | null
  criteria: Criterion[]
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
  layer: string
  standing: string
  why: string | null
  check: string | null
  at: string | null
  target: string | null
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

export interface Result {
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
}

/** What every component of the plugin can reach, through `ServicesContext`. */
export interface Services {
  language: Store<Language>
  request(endpoint: string, payload: object): Promise<any>
  feedOf(sessionId: string): Store<Reading>
}
