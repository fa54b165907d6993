import base64
import json
import os
import pickle
from subprocess import check_output as run_tool

from markupsafe import Markup

STORAGE = '/var/lib/clinic'


def where_clause(filters):
    return ' AND '.join("%s = '%s'" % (key, value) for key, value in filters.items())


def count_slots(cr, condition):
    cr.execute('SELECT count(*) FROM clinic_appointment WHERE ' + condition)  # BAD sql-injection
    return cr.fetchone()[0]


def count_rows(cr, table):
    cr.execute('SELECT count(*) FROM %s' % table)  # OK sql-injection
    return cr.fetchone()[0]


def leaflet_path(name):
    return os.path.join(STORAGE, 'leaflets', name)


def read_bytes(path):
    with open(path, 'rb') as stream:  # BAD path-traversal
        return stream.read()


def load_draft(blob):
    raw = base64.urlsafe_b64decode(blob)
    return pickle.loads(raw)  # BAD deserialisation


def load_preferences(blob):
    return json.loads(base64.urlsafe_b64decode(blob))  # OK deserialisation


def render_barcode(text):
    command = 'zint --direct --data "{}"'.format(text)
    return run_tool(command, shell=True)  # BAD command-injection


def badge(text):
    return Markup('<span class="badge">%s</span>' % text)  # BAD xss


def pill(text):
    return Markup('<span class="badge rounded-pill">%s</span>') % text  # OK xss
