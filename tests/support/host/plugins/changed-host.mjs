// Runs inside the host, and changes its services as a later release does, or might.
export const name = 'test-changed-host'

const refuse = () => {
  throw new Error('this release has dropped that')
}

/** Each change is the service that it needs, and what it does to it. */
const CHANGES = {
  /** As the releases after 0.2.1-rc.2: the request's fields stand beside the others, and `signal` ends no subagent. */
  flatActivation: [
    'subagents',
    (subagents) => {
      const methods = Object.getPrototypeOf(subagents)
      const { startActivation } = methods
      methods.startActivation = function ({
        provider,
        delivery,
        label,
        signal: _signal,
        request: _nested,
        ...request
      }) {
        return startActivation.call(this, {
          provider,
          delivery,
          label,
          signal: new AbortController().signal,
          request,
        })
      }
    },
  ],
  noJobs: ['jobs', (jobs) => (Object.getPrototypeOf(jobs).start = refuse)],
  noLog: ['sessionQuery', (query) => (Object.getPrototypeOf(query).readSession = refuse)],
  /** The plugin's route is accepted, and then not served. */
  deadRoute: [
    'connection',
    (connection) => {
      const methods = Object.getPrototypeOf(connection)
      const { registerFetchRoute } = methods
      methods.registerFetchRoute = function (owner, route) {
        return route.path.includes('odoo-sdd')
          ? () => {}
          : registerFetchRoute.call(this, owner, route)
      }
    },
  ],
}

export function apply(ctx, { changes }) {
  ctx.inject(
    changes.map((change) => CHANGES[change][0]),
    (services) => {
      for (const [service, change] of changes.map((one) => CHANGES[one])) change(services[service])
      services.provide('testChangedHost', {})
    },
  )
}
