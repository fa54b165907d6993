from . import fv_team
from . import fv_visit
from . import fv_visit_board
