from . import appointment
from . import lab
from . import patient
