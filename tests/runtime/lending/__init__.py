from . import models, near_misses
