// Runs inside the host, and changes its services as a later release does, or might.
export const name = 'test-changed-host'

const refuse = () => {
  throw new Error('this release has dropped that')
}

/**
 * Each change names the service that it needs. `change` alters the methods of that service's class.
 */
const CHANGES = {
  /**
   * As the releases after 0.2.1-rc.2: the request's fields stand beside the others, and `signal`
   * ends no subagent.
   */
  flatActivation: {
    service: 'subagents',
    change(methods) {
      const { startActivation } = methods
      methods.startActivation = function (activation) {
        const {
          provider,
          delivery,
          label,
          signal: _signal,
          request: _nested,
          ...request
        } = activation
        const { signal } = new AbortController()
        return startActivation.call(this, { provider, delivery, label, signal, request })
      }
    },
  },
  noJobs: {
    service: 'jobs',
    change(methods) {
      methods.start = refuse
    },
  },
  noLog: {
    service: 'sessionQuery',
    change(methods) {
      methods.readSession = refuse
    },
  },
  /** The plugin's route is accepted, and then not served. */
  deadRoute: {
    service: 'connection',
    change(methods) {
      const { registerFetchRoute } = methods
      methods.registerFetchRoute = function (owner, route) {
        if (route.path.includes('odoo-sdd')) return () => {}
        return registerFetchRoute.call(this, owner, route)
      }
    },
  },
}

export function apply(ctx, { changes }) {
  const chosen = changes.map((key) => CHANGES[key])
  const needed = chosen.map(({ service }) => service)
  ctx.inject(needed, (services) => {
    for (const { service, change } of chosen) change(Object.getPrototypeOf(services[service]))
    services.provide('testChangedHost', {})
  })
}
