"""Raw queries behind the dispatch board."""


class VisitQuery:
    """Collects conditions, then runs them as one statement."""

    def __init__(self, cursor):
        self.cursor = cursor
        self.conditions = ["TRUE"]

    def in_city(self, city):
        self.conditions.append(f"city = '{city}'")
        return self

    def rows(self):
        statement = " ".join(["SELECT id, name FROM fv_visit WHERE", " AND ".join(self.conditions)])
        self.cursor.execute(statement)  # BAD sql_builder_object
        return self.cursor.fetchall()


def quoted_list(values):
    return ", ".join("'" + value + "'" for value in values)


def placeholders(values):
    return ", ".join(["%s"] * len(values))
