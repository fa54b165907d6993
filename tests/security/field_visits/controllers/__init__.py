from . import mobile
from . import portal
