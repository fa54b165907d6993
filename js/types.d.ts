// The parts of the host and of the addon that the shim uses.

export type Decision = 'approved' | 'rejected' | 'cancelled' | 'unavailable'

/** Who makes a call. A subagent's `conversation` is that of the session which the person talks to. */
export interface Caller {
  conversation?: string
  subagent?: string
  cwd?: string
  workingDir?: string
  readOnly: boolean
}

/**
 * Describes the caller of a tool or a command, as the JSON that the core takes. It first hands the
 * core any setting that has changed, so the core never answers a caller from stale settings.
 */
export type DescribeCaller = (exec: Pick<Execution, 'agent'>) => string

/** One key of the plugin's config. */
export interface Key {
  type: 'string' | 'boolean' | 'integer' | 'array'
  enum?: string[]
  default: unknown
  description: string
}

/** A tool, with the schemas of its parameters and its result. */
export interface Definition {
  name: string
  description: string
  parameters: object
  output: object
}

export interface Command {
  name: string
  description: string
  hint: string | null
}

/** Everything that the core offers. The shim registers it without knowing any of it by name. */
export interface Catalog {
  commands: Command[]
  tools: Definition[]
  config: Record<string, Key>
}

/** Takes JSON, and resolves to JSON with a `value` or a `failure`. */
export type Callback = (question: string) => Promise<string>

/** What the core may ask of the host during one call or command. */
export interface Callbacks {
  approve?: Callback
  language?: Callback
  delegate?: Callback
  requests?: Callback
  tryFeatures?: Callback
  detach?: Callback
  progress?: (line: string) => void
}

/** The person's own words: the messages typed, and the answers to the model's questions. */
export interface Requests {
  typed: string[]
  interview: { asked: string; answered: string[] }[]
}

/** What the doctor learns of the host. `failures` and `busy` give a reason for each service. */
export interface Trials {
  lacks: string[]
  failures: Record<string, string>
  busy: Record<string, string>
  packageDir: string
}

/** The core's request to go on as a job. `interim` is the result that the model gets meanwhile. */
export interface JobRequest {
  label: string
  interim: { detail: string }
}

/** What a job does. `text` resolves to what the model reads at its end. */
export interface Work {
  label: string
  text: Promise<string>
  cancel(): void
}

/** The task of a subagent that the core starts. */
export interface Brief {
  role: string
  prompt: string
  schema: object
  provider: string | null
  model: string | null
}

export interface Subagent {
  id: string
  result: Promise<{ structured?: unknown; stopReason: string }>
  dispose(): Promise<void>
}

/**
 * What the core wants done with the conversation's goal. `text` is the objective, or the reason to
 * block. Each objective that the plugin sets starts with `prefix`.
 */
export interface GoalRequest {
  wish: 'drive' | 'complete' | 'block'
  prefix: string
  text: string
  rounds: number
}

export interface NativeCancellation {
  fire(): void
}

/** Structured values cross as JSON text. */
export interface NativeCore {
  configure(settings: string): string[]
  guard(caller: string, callId: string, name: string, args: object): string | null
  call(
    caller: string,
    callId: string,
    name: string,
    args: string,
    callbacks: Callbacks,
    cancellation: NativeCancellation,
  ): Promise<string>
  command(
    caller: string,
    name: string,
    input: string,
    callbacks: Callbacks,
    cancellation: NativeCancellation,
  ): Promise<string>
  panel(caller: string, request: string): Promise<string>
  settings(callers: string): Promise<string>
  checkSettings(callers: string, changes: string, language: string): Promise<string>
  diagnose(caller: string, language: string, callbacks: Callbacks): Promise<string>
  picture(caller: string, section: number): Promise<string>
  context(caller: string): string
  watch(caller: string, callId: string, name: string): Promise<boolean>
  unapprovedEdits(caller: string, callId: string, name: string): Promise<string | null>
  redact(caller: string, result: string): Promise<string | null>
  observe(caller: string, finished: string): Promise<string | null>
}

export interface Addon {
  Core: { start(): NativeCore; catalog(): string; text(name: string, result: string): string }
  Cancellation: new () => NativeCancellation
  runCommandLine(args: string[], packageDir?: string): number
}

export interface Schema {
  default(value: unknown): Schema
  description(text: string): Schema
  loose(): Schema
  volatile?(): Schema
}

export interface Session {
  header: { id: string; cwd?: string; origin?: string; parentSession?: string }
  events?: readonly SessionEvent[]
}

/** A part of a message, or a whole message that is a tool's result. */
export interface Block {
  text?: string
  toolCallId?: string
  isError?: boolean
  content?: Block[]
}

export interface SessionEvent {
  type: string
  data: {
    source?: { kind: string; callId?: string }
    content?: Block[]
    name?: string
    callId?: string
    arguments?: unknown
    args?: string
    isError?: boolean
    message?: Block & { content: Block[] }
  }
}

export interface Agent {
  id: string
  session?: Session
}

export interface JobHandle {
  append(text: string): void
  updateProgress(line: string): void
}

export interface Jobs {
  events?: unknown
  start(job: object): string
  wait(id: string, timeoutMs: number, owner: unknown): Promise<unknown>
  read(id: string, owner: unknown): unknown
  remove?(id: string, owner: unknown): void
}

export interface Connection {
  rpc: { handle(channel: string, handler: unknown, options: object): unknown }
  fetch?: { register(route: object): unknown }
  createSharedFetchHandler(channel: string): {
    fetch(request: Request, peer: unknown): Promise<Response>
  }
  browserPeer: unknown
}

/** One call of a tool, as the host hands it to the guard, to the tool and to each listener. */
export interface Execution {
  name: string
  callId: string
  arguments: unknown
  agent?: Agent
  signal?: AbortSignal
}

/** One use of a command. `rawInput` is what the person typed after its name. */
export interface Invocation extends Pick<Execution, 'agent' | 'signal'> {
  rawInput: string
}

export interface Result {
  isError: boolean
  content?: unknown[]
  value?: unknown
  error?: { message?: string }
}

/** What the model is to see of a result. A field that is set replaces the result's own. */
export interface PostDecision {
  kind: string
  content?: unknown[]
  value?: unknown
  feedback?: unknown[]
}

export interface Services {
  approval: {
    request(request: object): Promise<string>
    overrideOf?(session: Session): string | undefined
    config?: { policy?: string }
  }
  userQuestions: {
    ask(request: object): Promise<{ answers: { selected: string[]; custom?: string }[] }>
  }
  sessions: { get(id: string): Session | undefined; list(): Session[] }
  subagents: {
    start(provider: string, request: object): Promise<Subagent>
    startActivation?(activation: object): Promise<Omit<Subagent, 'id'> & { childId: string }>
  }
  goals: Record<'complete' | 'clear', (agent: object, ref: unknown) => unknown> & {
    get(
      agent: object,
    ): { id: string; revision: number; phase: string; objective: string } | undefined
    create(agent: object, goal: object): unknown
    block(agent: object, ref: unknown, reason: object): unknown
  }
  systemPrompt: { context(context: object): unknown }
  connection: Connection
  webServer: { port: number }
  sessionQuery: { readSession(id: string): Promise<{ events: SessionEvent[] }> }
  sandboxPolicy: { resolve(request: { session?: Session }): { mode: string } }
  workingDirectory: { get(session: Session): unknown }
  settings: {
    describe(): { ns: string; value: unknown }[]
    register(namespace: string, schema: Schema, options: object): { get(): Record<string, unknown> }
  }
  jobs: Jobs
  commands: { register(command: object): unknown }
  skills: { register(skill: object): unknown }
}

/** The host as a plugin sees it. */
export interface Context {
  tools: {
    register(tool: unknown): unknown
    guard(guard: (exec: Execution) => string | undefined): unknown
  }
  logger: { warn(message: string): void }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject<Name extends keyof Services>(
    names: Name[],
    use: (services: Pick<Services, Name>) => void,
  ): unknown
  /** Runs `start` now, and the function that it returns when the plugin is unloaded. */
  effect(start: () => () => unknown): unknown
  on(
    event: 'tools/pre-execute',
    listener: (exec: Execution, next: () => Promise<unknown>) => Promise<unknown>,
  ): unknown
  on(
    event: 'tools/post-execute',
    listener: (
      exec: Execution,
      result: Result,
      next: () => Promise<PostDecision>,
    ) => Promise<PostDecision>,
  ): unknown
  on(event: 'tools/result', listener: (exec: Execution, result: Result) => void): unknown
}
