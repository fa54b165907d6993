// How a component reaches the host: its language, and the plugin's RPC channel.
import { createContext, useCallback, useContext, useSyncExternalStore } from 'react'
import { translator } from './language.js'

/** @import { Services, Store } from './types.js' */

export const ServicesContext = createContext(/** @type {Services | undefined} */ (undefined))

export const useServices = () => /** @type {Services} */ (useContext(ServicesContext))

/**
 * A store's current value. The component renders again when it changes.
 * @template T
 * @param {Store<T>} store
 * @returns {T}
 */
export function useStore(store) {
  // The host's stores are objects whose methods need their `this`.
  const subscribe = useCallback(
    (/** @type {() => void} */ listener) => store.subscribe(listener),
    [store],
  )
  return useSyncExternalStore(subscribe, () => store.getSnapshot())
}

export const useLanguage = () => useStore(useServices().language)

export const useTranslate = () => translator(useLanguage())

/**
 * A session's latest panel data, which is polled for as long as the component is shown.
 * @param {string} sessionId
 */
export const useReading = (sessionId) =>
  useStore(useServices().feedOf(sessionId, { language: useLanguage() }))
