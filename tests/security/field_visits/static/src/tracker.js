import { markup as trusted } from '@odoo/owl'
import { registry } from '@web/core/registry'
import { Interaction } from '@web/public/interaction'
import { htmlEscape } from '@web/core/utils/html'

const MAP = {
  tiles: 'https://tiles.example.com',
  accessToken: 'invented-Tz58Rb20Nc6-tiles', // BAD secret_js_property
  tokenStorageKey: 'field_visits.map_token', // OK secret_js_storage_key
}

function append(element, html) {
  element.insertAdjacentHTML('beforeend', html) // BAD insert_adjacent_html_helper
}

export class VisitTracker extends Interaction {
  static selector = '.o_fv_tracker'

  start() {
    this.map = MAP
    const query = new URLSearchParams(globalThis.location.search)
    append(this.el, '<p>Technician: ' + query.get('technician') + '</p>')
    this.el.querySelector('.o_fv_city').innerHTML = `<b>${htmlEscape(query.get('city'))}</b>` // OK inner_html_escaped
  }

  showStop(stop) {
    this.el.querySelector('.o_fv_stops').innerHTML += '<li>' + stop.name + '</li>' // BAD inner_html_append
  }

  notifyFeedback(visit) {
    this.services.notification.add(trusted(visit.feedback)) // BAD js_markup_alias
  }

  notifyArrival() {
    this.services.notification.add(trusted('<b>Your technician has arrived.</b>')) // OK js_markup_constant
  }
}

registry.category('public.interactions').add('field_visits.tracker', VisitTracker)
