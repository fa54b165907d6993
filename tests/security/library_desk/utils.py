import os
import subprocess

COVER_DIR = "/var/lib/library/covers"


def where_equals(column, value):
    return "%s = '%s'" % (column, value)


def fetch_rows(cr, condition):
    cr.execute("SELECT id, name FROM library_book WHERE " + condition)  # BAD sql_helper_cross_file
    return cr.dictfetchall()


def count_rows(cr, table):
    cr.execute("SELECT count(*) FROM %s" % table)  # OK sql_helper_constant_callers
    return cr.fetchone()[0]


def read_cover(filename):
    path = os.path.join(COVER_DIR, filename)
    with open(path, "rb") as cover:  # BAD path_helper_cross_file
        return cover.read()


def read_thumbnail(filename):
    path = os.path.join(COVER_DIR, "small", os.path.basename(filename))
    with open(path, "rb") as thumbnail:  # OK path_basename
        return thumbnail.read()


def run_tool(command):
    return subprocess.check_output(command, shell=True, text=True)  # BAD shell_helper_cross_file
