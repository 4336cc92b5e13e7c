from annotator.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Add phrasal-verb candidates."
    kind = "lexicon"
