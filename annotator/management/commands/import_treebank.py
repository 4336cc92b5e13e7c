from annotator.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import treebanks and run the rule table on them."
    kind = "treebank"
