// Each text is [English, Chinese, Spanish].

/** @import { Text } from '../types.js' */

/** @satisfies {Record<string, Text>} */
export const COMMON = {
  loading: ['Loading…', '加载中…', 'Cargando…'],
  showAll: ['Show all {count}', '显示全部 {count} 项', 'Mostrar todo ({count})'],
  showLess: ['Show less', '收起', 'Mostrar menos'],
}

/** @satisfies {Record<string, Text>} */
export const WAITING_FOR = {
  person: ['Waiting for you', '等待你的决定', 'Esperando tu decisión'],
  reviewer: ['Waiting for the reviewer', '等待审查代理', 'Esperando al revisor'],
  proxy: ['Waiting for the human-proxy', '等待代审代理', 'Esperando al delegado'],
}
