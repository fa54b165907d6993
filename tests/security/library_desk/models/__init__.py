from . import book, catalog_sync, loan, member
