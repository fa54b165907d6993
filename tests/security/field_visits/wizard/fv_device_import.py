import io
import marshal
import shutil
from base64 import b64decode
from os import popen
from pathlib import Path
from pickle import load as unpickle
from subprocess import PIPE, Popen, run

from odoo import fields, models
from odoo.tools import file_open
from werkzeug.utils import secure_filename
from yaml import safe_load, unsafe_load

from ..lib import gateway

SPOOL = Path("/var/spool/field_visits")


class FvDeviceImport(models.TransientModel):
    """Brings in what a technician's tablet recorded offline."""

    _name = "fv.device.import"
    _description = "Import from a device"

    upload = fields.Binary()
    upload_name = fields.Char()
    source_url = fields.Char()
    device_password = fields.Char(string="Device password")  # OK secret_field_definition
    company_id = fields.Many2one("res.company")  # OK company_transient_model

    def _content(self):
        return gateway.download(self.source_url) if self.source_url else b64decode(self.upload)

    def action_read_backup(self):
        return unpickle(io.BytesIO(self._content()))  # BAD pickle_alias

    def action_read_cache(self):
        return marshal.loads(self._content())  # BAD marshal

    def action_read_checklist(self):
        return unsafe_load(self._content())  # BAD yaml_unsafe_load

    def action_read_sample(self):
        with file_open("field_visits/data/sample_checklist.yaml") as sample:  # OK path_file_open
            return safe_load(sample)  # OK yaml_safe_load

    def action_spool(self):
        destination = SPOOL / self.upload_name
        destination.write_bytes(self._content())  # BAD path_pathlib_write

    def action_archive(self):
        destination = SPOOL / "archive" / secure_filename(self.upload_name)
        destination.write_bytes(self._content())  # OK path_secure_filename

    def purge_device(self, device):
        shutil.rmtree(f"{SPOOL}/devices/{device}")  # BAD path_rmtree

    def photo_position(self, photo):
        return popen("exiftool -gpsposition {}".format(photo)).read()  # BAD shell_popen_imported

    def convert_track(self, track_format):
        script = "gpsbabel -i %(format)s -f track.raw -o gpx -F -" % {"format": track_format}
        process = Popen(["/bin/sh", "-c", script], cwd=SPOOL, stdout=PIPE)  # BAD shell_sh_dash_c
        return process.communicate()[0]

    def _spool_size(self):
        return run("du -sh . | cut -f1", shell=True, cwd=SPOOL, stdout=PIPE).stdout  # OK shell_constant
