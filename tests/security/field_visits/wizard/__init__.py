from . import fv_device_import
