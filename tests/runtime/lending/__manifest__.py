{
    "name": "Lending",
    "summary": "Each line that ends in a comment with ! and a rule's id must get that finding, and no other line any.",
    "version": "19.0.1.1.0",
    "license": "LGPL-3",
    "depends": ["mail"],
    "data": ["ir.model.access.csv", "views.xml", "documents.xml"],
}
